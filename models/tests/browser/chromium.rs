//! Drives a headless Chromium through its DevTools pipe.

use serde_json::{Value, json};
use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use tempfile::TempDir;

const NAMES: [&str; 2] = ["chromium", "chromium-browser"];

/// With the last of these it makes no connection of its own.
const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--no-first-run",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

/// Only a browser that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    session: Value,
    calls: u64,
    /// Since the page was opened.
    events: Vec<Value>,
    /// Its profile, and the tests' files.
    pub folder: TempDir,
}

fn find() -> Option<PathBuf> {
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
    NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).find(|path| path.is_file())
}

impl Chromium {
    /// With no browser it says so, past the capture of the tests' output.
    pub fn start() -> Option<Self> {
        static NOTICE: Once = Once::new();
        let reason = match find().map(Self::launch) {
            Some(Some(browser)) => return Some(browser),
            Some(None) => "`chromium` does not start, as under a limit on virtual memory",
            None => "there is no `chromium` on PATH",
        };
        assert!(env::var_os("ROUTH_NEEDS_BROWSER").is_none(), "{reason}");
        NOTICE.call_once(|| _ = writeln!(io::stderr(), "LEFT OUT: the browser tests, since {reason}"));
        None
    }

    fn launch(program: PathBuf) -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        // It refuses to start as root with its sandbox.
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .arg(program)
            .args(FLAGS.into_iter().chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (pipe, (sender, messages)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        let parse = |bytes: io::Result<Vec<u8>>| serde_json::from_slice(&bytes.ok()?).ok();
        std::thread::spawn(move || pipe.split(0).map_while(parse).try_for_each(|message| sender.send(message)));
        let mut browser = Self { process, messages, session: Value::Null, calls: 0, events: Vec::new(), folder };
        browser.send("Browser.getVersion", json!({})).ok()?;
        browser.messages.recv_timeout(PATIENCE).ok()?;
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1300, 850);
        Some(browser)
    }

    fn send(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes())
    }

    fn wait_for(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("the browser has ended, or hangs");
            if is_awaited(&message) {
                return message;
            }
            self.events.push(message);
        }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).unwrap();
        let id = self.calls;
        let mut answer = self.wait_for(|message| message["id"] == id);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn open(&mut self, page: &Path) {
        self.events.clear();
        self.send("Page.navigate", json!({"url": format!("file://{}", page.display())})).unwrap();
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
    }

    /// The value of an expression, once the page has drawn all that is due.
    pub fn read(&mut self, expression: &str) -> Value {
        let drawn = "await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";
        let expression =
            format!("(async ($) => {{ {drawn}; return {expression}; }})((own) => document.querySelector(own))");
        let mut answer = self
            .call("Runtime.evaluate", json!({"expression": expression, "awaitPromise": true, "returnByValue": true}));
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.read(&format!("$({}).textContent", json!(selector))).as_str().unwrap().into()
    }

    /// The pixel at these shares of an element, which is scrolled into view.
    pub fn point(&mut self, selector: &str, [across, down]: [f64; 2]) -> [f64; 2] {
        let element = format!("$({})", json!(selector));
        let sides = self.read(&format!(
            "({element}.scrollIntoView({{block: 'nearest'}}), {element}.getBoundingClientRect().toJSON())"
        ));
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|side| sides[side].as_f64().unwrap());
        [x + across * width, y + down * height]
    }

    /// `kind` is `mouseMoved`, `mousePressed` or `mouseReleased`.
    fn mouse(&mut self, kind: &str, [x, y]: [f64; 2], is_down: bool) {
        let button = if is_down || kind == "mouseReleased" { "left" } else { "none" };
        let event =
            json!({"type": kind, "x": x, "y": y, "button": button, "buttons": u8::from(is_down), "clickCount": 1});
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn hover(&mut self, point: [f64; 2]) {
        self.mouse("mouseMoved", point, false);
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.hover(from);
        self.mouse("mousePressed", from, true);
        if from != to {
            self.mouse("mouseMoved", to, true);
        }
        self.mouse("mouseReleased", to, false);
    }

    pub fn click(&mut self, selector: &str, shares: [f64; 2]) {
        let point = self.point(selector, shares);
        self.drag(point, point);
    }

    /// A key as a page names it, such as `n` or `ArrowLeft`.
    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }

    /// All that the page has written to the console, thrown, or asked for beside itself.
    pub fn troubles(&mut self) -> Vec<String> {
        self.read("0");
        let is_trouble = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => true,
            "Network.requestWillBeSent" => event["params"]["request"]["url"] != event["params"]["documentURL"],
            _ => false,
        };
        self.events.iter().filter(is_trouble).map(Value::to_string).collect()
    }
}

impl Drop for Chromium {
    /// It ends its own processes when it is asked to close.
    fn drop(&mut self) {
        self.session = Value::Null;
        _ = self.send("Browser.close", json!({}));
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
