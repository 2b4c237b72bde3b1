//! A user's text stays text.

use crate::{MIDDLE, browser};
use routh_report::Report;

const LABEL: &str = "</script><!--<script>document.title='ran'</script><img src=x>&amp;";

routh::model! {
    /// </script><b id="bold">A sign.</b>
    model Sign {
        state x = 0;
        der(x) = 1;
        on x > 0.5 && x < 2 { }
        draw text("</script><!--<script>document.title='ran'</script>", x) { at: [x, 0] }
    }
}

#[test]
fn in_the_page_and_the_plots_of_a_run() {
    let mut browser = browser!();
    let run = routh::Simulation::new(&Sign {}).run(1.0).unwrap();
    let [page, plots] = ["sign.html", "sign.svg"].map(|name| browser.folder.path().join(name));
    for file in [&page, &plots] {
        Report::new(&run).title(LABEL).save(file).unwrap();
    }
    browser.open(&page);
    assert_eq!([browser.text("title"), browser.text("h1")], [LABEL; 2]);
    assert_eq!(browser.text("header p"), r#"</script><b id="bold">A sign.</b>"#);
    assert_eq!(browser.text("#events tbody td:last-child"), run.events()[0].name());
    assert_eq!(browser.read("[document.scripts.length, $('#bold, img')]"), serde_json::json!([3, null]));
    browser.assert_quiet();

    browser.open(&plots);
    assert_eq!(browser.text("text"), LABEL);
    assert_eq!(browser.read("$('script, img, parsererror') === null"), true);
    browser.assert_quiet();
}

#[test]
fn in_the_page_of_a_sweep_and_in_its_rows() {
    let mut browser = browser!();
    std::fs::write(browser.folder.path().join("cases.csv"), format!("name,e\n{LABEL},0.5\n=1+1,0.9\n")).unwrap();
    browser.show("sweep ball --cases cases.csv --out rows.csv");
    assert!(browser.text("#case").contains(LABEL));
    browser.click("#cases .u-over", MIDDLE);
    browser.press("ArrowRight");
    assert!(browser.text("#case").contains("name=1+1"));
    assert_eq!(browser.text("#options"), "--set 'e=0.9'");
    assert!(std::fs::read_to_string(browser.folder.path().join("rows.csv")).unwrap().contains("\n1,'=1+1,0.9,"));
    browser.assert_quiet();
}
