//! The pages, in a real browser. On a machine with none, these tests say that they are left out.

#![cfg(unix)]

mod chromium;
mod labels;
mod replay;
mod studies;

use chromium::Chromium;
use std::process::Command;

/// A test's browser. With none, the test ends here.
macro_rules! browser {
    () => {
        match $crate::Chromium::start() {
            Some(browser) => browser,
            None => return,
        }
    };
}
pub(crate) use browser;

const MIDDLE: [f64; 2] = [0.5, 0.5];

impl Chromium {
    /// Runs `routh` in the test's folder, and returns what it prints.
    fn routh(&self, arguments: &str) -> String {
        let output = Command::new(env!("CARGO_BIN_EXE_routh"))
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .output()
            .unwrap();
        assert_ne!(output.status.code(), Some(2), "{arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Opens the page that a command writes.
    fn show(&mut self, arguments: &str) {
        self.routh(&format!("{arguments} --out page.html"));
        self.open(&self.folder.path().join("page.html"));
    }

    fn clock(&mut self) -> f64 {
        self.read("Number($('.clock').value)").as_f64().unwrap()
    }

    /// The middle of the scene's pixels that have this colour, in the window, and their number.
    fn blob(&mut self, [red, green, blue]: [u8; 3]) -> ([f64; 2], f64) {
        let sums = self.read(&format!(
            "((canvas) => {{
                const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
                copy.drawImage(canvas, 0, 0);
                const {{ data, width }} = copy.getImageData(0, 0, canvas.width, canvas.height);
                const [{{ x, y }}, sums] = [canvas.getBoundingClientRect(), [0, 0, 0]];
                for (let i = 0; i < data.length / 4; i++) {{
                    if (![{red}, {green}, {blue}, 255].every((own, k) => data[4 * i + k] === own)) continue;
                    [x + (i % width) + 0.5, y + Math.floor(i / width) + 0.5, 1].forEach((own, k) => (sums[k] += own));
                }}
                return sums;
            }})($('#scene'))"
        ));
        let [x, y, count] = [0, 1, 2].map(|k| sums[k].as_f64().unwrap());
        ([x / count, y / count], count)
    }

    #[track_caller]
    fn assert_quiet(&mut self) {
        assert_eq!(self.troubles(), [""; 0]);
    }
}

#[test]
fn a_message_an_exception_and_a_request_are_each_noticed() {
    let mut browser = browser!();
    let page = browser.folder.path().join("noisy.html");
    for (html, sign) in [
        ("<script>console.error('oh')</script>", "consoleAPICalled"),
        ("<script>missing()</script>", "exceptionThrown"),
        ("<img src='absent.png'>", "requestWillBeSent"),
    ] {
        std::fs::write(&page, html).unwrap();
        browser.open(&page);
        assert!(browser.troubles().iter().any(|trouble| trouble.contains(sign)), "{html}");
    }
}

#[test]
fn every_model_has_a_page_that_draws_it_with_no_error_and_no_request() {
    let mut browser = browser!();
    let list = browser.routh("list");
    let models: Vec<&str> =
        list.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split(' ').next()).collect();
    assert!(models.contains(&"bicycle"), "{list}");
    for model in models.into_iter().filter(|name| !name.is_empty()) {
        browser.show(&format!("run {model} --until {}", if model == "orrery" { 3e7 } else { 1.0 }));
        let first = browser.read("$('#scene').toDataURL()");
        browser.click(".scrub", [0.6, 0.5]);
        assert_ne!(browser.read("$('#scene').toDataURL()"), first, "{model} stands still");
        let parts =
            browser.read("['#plots canvas', '#phase canvas', '#params dd', '#derived math'].filter((own) => !$(own))");
        assert_eq!((parts, browser.troubles()), (serde_json::json!([]), Vec::new()), "{model}");
    }
}
