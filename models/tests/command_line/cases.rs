//! `sweep --cases`.

use crate::sweeps::{assert_refused, column, printed, read, rows};
use crate::{routh, scratch};
use std::fs;

/// Saves a file, and gives the command that sweeps the ball over it.
fn sweep(file: &str, content: impl AsRef<[u8]>) -> String {
    fs::write(scratch(file), content).unwrap();
    format!("sweep ball --until 0.1 --cases {file}")
}

#[test]
fn cases_are_read_however_they_were_saved() {
    let plain = "name,g,der(y),seed\nMoon,1.62,-0.5,7\nEarth,,2,\n";
    let expected = printed(&sweep("cases-saved.csv", plain));
    let found = rows(&expected);
    assert_eq!(
        ["name", "g", "seed"].map(|name| column(&found, name)),
        [["Moon", "Earth"], ["1.62", "9.81"], ["7", "0"]]
    );
    for (row, speed) in found.iter().zip([-0.5 - 0.162, 2.0 - 0.981]) {
        assert!((row["end.der(y)"].parse::<f64>().unwrap() - speed).abs() < 1e-12);
    }
    let wide: Vec<u8> =
        format!("\u{feff}{plain}").replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 6] = [
        &wide,
        b"\xef\xbb\xbfname,g,der(y),seed\r\nMoon,1.62,-0.5,7\r\n\r\nEarth,,2,",
        b"sep=;\nname;g;der(y);seed;;\nMoon;1,62;-0,5;7;;\nEarth;;2;;;\n;;;;;\n",
        b"Essais d'\xe9t\xe9\r\rname,G,der( y ),Seed\rMoon,1.62,-0.5,7\rEarth,,2,\r",
        "\"name\", \"g\", \"der(y)\", seed\n\"Moon\", 1.62, −0.5, 7\n# Home, at last\nEarth, , +2e0,\n".as_bytes(),
        b",name,g,der(y),seed\n0,Moon,1.62,-0.5,7.0\n1,Earth,,2,\n",
    ];
    for variant in variants {
        assert_eq!(printed(&sweep("cases-saved.csv", variant)), expected, "{}", String::from_utf8_lossy(variant));
    }
    assert_eq!(column(&rows(&printed(&sweep("cases-saved.csv", "e\n0,5\n1\n"))), "e"), ["0.5", "1.0"]);
}

#[test]
fn labels_are_copied_and_stay_text() {
    let content = "case,e,=who,batch,g\n\
        #1,0.5,=1+1,-3,high\n\
        2,0.6,\"say \"\"hi\"\", twice\nor more\",4,low\n\
        3,0.7,a;@SUM(A1),+A1,\n";
    let out = printed(&format!("{} --label batch --label g", sweep("cases-labels.csv", content)));
    let found = rows(&out);
    assert_eq!(out.lines().count(), 4);
    assert_eq!([column(&found, "case"), column(&found, "given.case")], [["0", "1", "2"], ["#1", "2", "3"]]);
    assert_eq!(column(&found, "'=who"), ["'=1+1", "say \"hi\", twice or more", "a;'@SUM(A1)"]);
    assert_eq!([column(&found, "batch"), column(&found, "g")], [["-3", "4", "'+A1"], ["high", "low", ""]]);
    let ended = routh(&sweep("cases-labels.csv", b"name,e\nZ\xfcrich,1\n"));
    assert_eq!(ended.out, printed(&sweep("cases-labels.csv", "name,e\nZürich,1\n")));
    assert!(ended.error.contains("read as windows-1252"), "{}", ended.error);
}

#[test]
fn a_note_names_the_labels_that_only_their_words_tell() {
    let ended = routh(&sweep("cases-noted.csv", "name,planet,e,crew\na,Moon,0.5,Ann\n"));
    assert!(ended.status == Some(0) && ended.error.contains("as labels: `planet`, `crew`."), "{}", ended.error);
    assert_eq!(routh(&sweep("cases-noted.csv", "name,e\na,0.5\n")).error, "");
}

#[test]
fn a_row_with_only_its_index_keeps_the_shared_values() {
    let found = rows(&printed(&sweep("cases-index.csv", ",g\n0,1.5\n1,\n2,3.5\n")));
    assert_eq!(column(&found, "g"), ["1.5", "9.81", "3.5"]);
}

#[test]
fn a_sweep_s_own_rows_are_cases() {
    let content = "case,e,=who,der(y),seed\n#1,0.1,\"a, \"\"b\"\"\",-1.234,\n2,,-A1,1e-300,18446744073709551615\n";
    let first = printed(&sweep("cases-own.csv", content));
    let second = printed(&sweep("cases-own.csv", &first));
    let without_hash =
        |text: &str| text.lines().map(|line| line.rsplit_once(',').unwrap().0.into()).collect::<Vec<String>>();
    assert_eq!(without_hash(&second), without_hash(&first));
    assert_eq!(printed(&sweep("cases-own.csv", &second)), second);
}

#[test]
fn an_optimization_s_iterates_are_cases() {
    assert_eq!(routh("optimize aim --out cases-iterates.csv").status, Some(0));
    // The ball has a `y`, and none of the other variables.
    let iterates = read("cases-iterates.csv").replacen("speed", "y", 1);
    let ended = routh(&sweep("cases-iterates.csv", &iterates));
    assert!(ended.error.contains("such as `heading`, are only copied"), "{}", ended.error);
    let found = rows(&ended.out);
    assert_eq!(column(&found, "y"), column(&rows(&iterates), "y"));
    let [start, end] = ["y", "end.y"].map(|name| found[0][name].parse::<f64>().unwrap());
    assert!((start - end - 9.81 * 0.01 / 2.0).abs() < 1e-12);
}

#[test]
fn shards_count_cases_and_not_lines() {
    let command = sweep("cases-shards.csv", "Title\ne\n\n0.1\n# none\n0.2\n0.3\n\n0.4\n");
    let found = rows(&printed(&format!("{command} --shard 1/2")));
    assert_eq!([column(&found, "case"), column(&found, "e")], [["2", "3"], ["0.3", "0.4"]]);
}

#[test]
fn a_bad_file_is_refused_before_any_run() {
    for (content, cause) in [
        ("", "line 1: the file is empty"),
        ("e,y\n", "line 1: there is no case"),
        ("\n0.5,1\n", "line 2: expected a header"),
        ("ee\n0.5\n", "did you mean `e`?"),
        ("e,yy\n0.5,1\n", "did you mean `y`?"),
        ("e,height\n0.5,1 m\n", "name it with --label"),
        ("e,y,e\n1,2,3\n", "two columns `e`"),
        ("e,y\r\n1,2\r\n\r\n1,#N/A\r\n", "line 4: `y` cannot be `#N/A`"),
        ("e,y\n1,2\n0,5,2\n", "line 3: the header has 2 columns, but this row has 3"),
        ("e,,y\n1,2,3\n", "line 2: `2` stands in a column that has no name"),
        ("y\n1,234\n", "could be 1.234 or 1234"),
        ("e,E\n1,1\n", "two columns `e` and `E`"),
        ("name,y\na,1\nb,2\nTotal,3\n", "line 4: this row seems to be a total"),
        ("name,g\nMoon,1.62\n# Mars,3.7\n", "line 3: `# Mars` may start a comment or be the label"),
        ("e,gravity\n0.5,NA\n0.6,NA\n0.7,1.62\n", "unknown param or start value `gravity`"),
        ("e,y (m)\n0.5,two\n", "unknown param or start value `y (m)`"),
        ("e,G_\n0.5,low\n", "unknown param or start value `G_`"),
        ("e,time\n0.5,0.1\n", "the time at which a case starts is `t`"),
        ("a,1\nname,y\nb,2\n", "line 1: `1` stands above the header"),
        ("seed\n1.5\n", "line 2: `seed` cannot be `1.5`"),
        ("e,note\n1,\"a\nb\"\n\n1,\"open\n0,next\n", "line 5: a quote is never closed"),
        ("PK\x03\x04\0\0", "not plain text"),
    ] {
        assert_refused(&format!("{} --out cases-unwritten.csv", sweep("cases-bad.csv", content)), cause);
        assert!(!scratch("cases-unwritten.csv").exists());
    }
    let command = sweep("cases-bad.csv", "e\n1\n");
    assert_refused(&format!("{command} --label batch"), "there is no column `batch`");
    assert_refused(&format!("{command} --out ./cases-bad.csv"), "this command reads it");
    assert_eq!(read("cases-bad.csv"), "e\n1\n");
}
