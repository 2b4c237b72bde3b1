//! The manual holds together: its links lead somewhere, and none of its Rust escapes the compiler.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Page {
    anchors: Vec<String>,
    links: Vec<String>,
    /// The words after each opening fence, and the code.
    blocks: Vec<(String, String)>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let (text, mut page, mut words) = (fs::read_to_string(path).unwrap(), Self::default(), String::new());
        let mut fence = String::new();
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    fence = if let CodeBlockKind::Fenced(fence) = kind { fence.into_string() } else { String::new() };
                    words.clear();
                }
                Event::Text(text) | Event::Code(text) => words += &text,
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&words, &page.anchors)),
                Event::End(TagEnd::CodeBlock) => page.blocks.push((fence.clone(), words.clone())),
                _ => {}
            }
        }
        page
    }
}

/// As GitHub spells it.
fn anchor(heading: &str, taken: &[String]) -> String {
    let mut plain = heading.to_lowercase().replace(' ', "-");
    plain.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    let numbered = (1..).map(|number| format!("{plain}-{number}"));
    [plain.clone()].into_iter().chain(numbered).find(|own| !taken.contains(own)).unwrap()
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn names_in(folder: &str) -> impl Iterator<Item = String> {
    fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap())
}

fn manual() -> Vec<String> {
    let pages = names_in("docs").filter(|name| name.ends_with(".md"));
    let pages: Vec<String> = pages.map(|name| format!("docs/{name}")).collect();
    assert!(pages.iter().any(|page| page == "docs/tutorial.md"));
    pages
}

/// The manual, the README, and those of the crates, by their paths from the root.
fn pages() -> Vec<(String, Page)> {
    let readmes = names_in(".").map(|folder| format!("{folder}/README.md")).filter(|own| root().join(own).exists());
    let paths = manual().into_iter().chain(["README.md".into()]).chain(readmes);
    paths.map(|path| (path.clone(), Page::read(&root().join(path)))).collect()
}

#[test]
fn every_relative_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for (path, page) in pages() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = root().join(&path);
            let target = if file.is_empty() { own } else { own.parent().unwrap().join(file) };
            if !target.exists() || !(anchor.is_empty() || Page::read(&target).anchors.iter().any(|own| own == anchor)) {
                broken.push(format!("{path}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let links = Page::read(&root().join("README.md")).links;
    let missing: Vec<String> = manual().into_iter().filter(|page| !links.contains(page)).collect();
    assert!(missing.is_empty(), "add these to the README's table: {missing:?}");
}

#[test]
fn every_page_with_rust_is_a_doc_test() {
    let is_listed = |path: &str| {
        include_str!("manual.rs").lines().any(|line| line == format!("#[doc = include_str!(\"../{path}\")]"))
    };
    let has_rust = |page: &Page| page.blocks.iter().any(|(fence, _)| fence.starts_with("rust"));
    let missing: Vec<String> =
        pages().into_iter().filter(|(path, page)| has_rust(page) && !is_listed(path)).map(|page| page.0).collect();
    assert!(missing.is_empty(), "add these to tests/manual.rs: {missing:?}");
}

/// rustdoc passes over a `custom` block. That is for whole files of other crates, which `.ci/packages` builds and runs.
#[test]
fn no_rust_escapes_the_compiler() {
    for (path, page) in pages() {
        for (fence, code) in page.blocks {
            match fence.as_str() {
                "rust" | "rust,no_run" => {}
                // The script takes these from the page itself, and counts them.
                "rust,custom" if path == "docs/tutorial.md" => {}
                "rust,custom" => {
                    let file = "examples/diffsol/src/main.rs";
                    let built = fs::read_to_string(root().join(file)).unwrap();
                    assert_eq!(code, format!("// {file}\n{built}"), "{path} does not show the code that is built");
                }
                _ => assert!(
                    !["", "rs"].contains(&fence.as_str()) && !fence.contains("rust") && !fence.contains("ignore"),
                    "{path} has a block marked `{fence}`; mark it `rust` or `rust,no_run`, or name its language"
                ),
            }
        }
    }
}
