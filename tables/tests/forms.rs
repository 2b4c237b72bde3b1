//! A table gives the same values in every form, or is refused with its line and cause.

use routh_tables::{Content, Course, Flaw, Kind, Limit, Names, Rules, Sheet};
use std::io::{self, Read};

const COLUMNS: [(&str, Content); 6] = [
    ("t", Content::Times),
    ("der(x)", Content::Values("der(x)", Kind::Number)),
    ("höhe", Content::Values("höhe", Kind::Number)),
    ("is_on", Content::Values("is_on", Kind::Truth)),
    ("mass", Content::Values("mass", Kind::Number)),
    ("Mass", Content::Values("Mass", Kind::Number)),
];

fn read(bytes: impl Read) -> Result<Vec<Course>, Flaw> {
    let names: Names<usize> = COLUMNS.iter().enumerate().map(|(index, column)| (column.0, index)).collect();
    let sheet = Sheet::open(bytes, |cell| names.knows(cell), |_| "no header".into())?;
    let meanings = names.of_header(sheet.names()).map_err(|cause| (sheet.header.line, cause))?;
    let contents: Vec<Content> =
        meanings.iter().map(|own| own.map_or(Content::Unknown, |own| COLUMNS[own].1)).collect();
    sheet.courses(&contents, &Rules { is_sorted: true, gaps: &[] }, |name| format!("unknown `{name}`"))
}

const CLEAN: [[&str; 4]; 4] = [
    ["t", "der(x)", "höhe", "is_on"],
    ["0", "-1.625", "", "true"],
    ["0.5", "2e-3", "1250", ""],
    ["2", "3", "-7.5", "false"],
];

/// Changes to the cells, in an order in which each can follow the others.
const HABITS: [fn(&mut Vec<Vec<String>>); 10] = [
    |rows| each_cell(rows, |cell| cell.replace('.', ",")),
    |rows| each_cell(rows, |cell| cell.replace('-', "–")),
    |rows| each_cell(rows, |cell| cell.to_uppercase().replace("FALSE", "False")),
    |rows| rows.iter_mut().for_each(|row| row.reverse()),
    |rows| {
        let index = |number: usize| if number == 0 { String::new() } else { number.to_string() };
        rows.iter_mut().enumerate().for_each(|(number, row)| row.insert(0, index(number)))
    },
    |rows| rows.iter_mut().for_each(|row| row.extend([String::new(), String::new()])),
    |rows| {
        let empty = vec![String::new(); rows[0].len()];
        rows.splice(2..2, [empty, Vec::new()]);
    },
    |rows| _ = rows.splice(..0, [vec!["Essai d'été".into()], vec!["t".into(), "12".into()], Vec::new()]),
    |rows| each_cell(rows, |cell| format!("\"{cell}\"")),
    |rows| each_cell(rows, |cell| format!(" {cell} ")),
];

fn each_cell(rows: &mut [Vec<String>], change: impl Fn(&str) -> String) {
    rows.iter_mut().flatten().for_each(|cell| *cell = change(cell));
}

const ENCODINGS: [fn(&str) -> Vec<u8>; 5] = [
    |text| text.into(),
    |text| format!("\u{feff}{}", text.replace('–', "−")).into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| text.chars().map(|letter| if letter == '–' { 0x96 } else { letter as u8 }).collect(),
];

#[test]
fn every_combination_of_habits_gives_the_same_values() {
    let expected: Vec<Course> = vec![
        ("der(x)", vec![(0.0, -1.625), (0.5, 0.002), (2.0, 3.0)]),
        ("höhe", vec![(0.5, 1250.0), (2.0, -7.5)]),
        ("is_on", vec![(0.0, 1.0), (2.0, 0.0)]),
    ];
    for choice in 0..1usize << HABITS.len() {
        let mut rows: Vec<Vec<String>> = CLEAN.iter().map(|row| row.map(String::from).into()).collect();
        HABITS.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1).for_each(|(_, habit)| habit(&mut rows));
        // The delimiter, the line end and the encoding take turns, with periods that share no factor with the habits'.
        let delimiter = [",", ";", "\t", "|", ",", ";", "\t"][choice % 7];
        let is_bare = |cell: &str| cell.contains(delimiter) && !cell.contains('"');
        let cell = |cell: &String| if is_bare(cell) { format!("\"{cell}\"") } else { cell.clone() };
        let lines: Vec<String> =
            rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(delimiter)).collect();
        let text = lines.join(["\n", "\r\n", "\r"][choice % 3]);
        assert_eq!(read(&ENCODINGS[choice % 5](&text)[..]).as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn the_tables_of_other_programs() {
    for text in [
        "sep=;\nt;mass\n1;1,234\n2;5\n",
        "# t,mass\n1.000e+00,1.234e+00\n2,5\n",
        "# Made by hand\n# t mass\n  1   1.234\n  2   5\n",
        "\"\",\"t\",\"mass\"\n\"a\",1,1.234\n\"b\",2,5\n",
        "Unnamed: 0,t,mass,Unnamed: 3\n0,1,1.234,\n1,2,5,\n",
        "Rate,100\n2024\n#,t,mass\n1,1,1.234\n2,2,5\n",
        ",,\n,t,mass\n,1,1.234\n,2,5\n",
        "t,mass\n1,1.234,\n2,5,\n",
        "t\tmass\n1\t1,234\n2,0\t5\n",
        "Ball: t, mass, höhe\nt;mass\n1;1,234\n2;5\n",
        "Moon, t, mass\nname,t,mass\na,1,1.234\nb,2,5\n",
        "# mass in kg, t\n# t mass\n1 1.234\n2 5\n",
        "# id,t,mass\n1,1,1.234\n2,2,5\n",
        "\"Ball\" trial\nt,mass\n# as, \"he\" said\n1,1.234\n2,5\n",
        "day,t,mass\n2024-01-05,1,1.234\n6.1.2024,2,5\n",
        "t,mass,note\n1,1.234,\"one, two\nthree, four, five\"\n2,5,\n",
        // RFC 4180: a quoted cell may hold the delimiter, a line end and a doubled quote, and the last line needs no end.
        "t,taken,mass\r\n1,\"a,\r\n\"\"b\"\"\n\n\n\",1.234\r\n2,5\" bolt,5",
    ] {
        assert_eq!(read(text.as_bytes()), Ok(vec![("mass", vec![(1.0, 1.234), (2.0, 5.0)])]), "{text}");
    }
}

#[track_caller]
fn assert_refused(bytes: impl Read, line: usize, cause: &str) {
    let found = read(bytes).unwrap_err();
    assert!(found.0 == line && found.1.contains(cause), "{found:?} is not `{cause}` on line {line}");
}

#[test]
fn what_is_in_doubt_is_refused() {
    for (text, line, cause) in [
        ("t,mass\n0,5\n1,\"1,234\"\n2,\"12,000\"\n", 3, "could be 1.234 or 1234; write `1,2340` or `1234`"),
        ("t;mass\n0;950\n1;−1.234\n", 3, "could be −1.234 or −1234"),
        ("t\tmass\n0\t1,234\n0.5\t2\n", 3, "`0.5` has `.`, but `1,234` on line 2 has `,`"),
        ("t;mass\n0;2.500,25\n", 2, "no mark between thousands"),
        ("t;mass\n0;2 500\n", 2, "no mark between thousands"),
        ("t,mass\n0,1,234\n", 2, "if a comma stands within a number"),
        ("t,mass,höhe\n0,1,5,\n1,2,3\n", 2, "if a comma stands within a number"),
        ("t,mass,höhe\n0,1,2\n1,2\n", 3, "the header has 3 columns, but this row has 2"),
        ("t,MASS\n0,1\n", 1, "could be `mass` or `Mass`"),
        ("t,Höhe,Mass\n0,1,2\n", 1, "`Mass` could also be `mass`"),
        ("t,höhe,HÖHE\n0,1,2\n", 1, "two columns `höhe` and `HÖHE`"),
        ("t,mass\n[s],[g]\n0,1\n", 2, "If this row gives units"),
        ("0,1\nt,mass\n1,2\n", 1, "stands above the header, which is on line 2"),
        (",t,mass\n0.5,1,2\n", 2, "a column that has no name"),
        (",t,mass\n0,1,2\n1,2,3\nTotal,3,5\n", 4, "seems to be a total"),
        ("t,mass,note\n0,0,a\n1,5,\"\n2,9,\"\n3,0,b\n", 3, "looks like a row"),
        ("note,t,mass\na,0,0\n\",1,5\n\",2,9\n", 3, "looks like a row"),
        ("t,mass,note\n0,1,\"big\n1,2,small\n2,3,3\" wide\n", 2, "text follows the quote"),
        ("t,mass\n0,1\n1,\"1\"5\n", 3, "text follows the quote"),
        ("t,mass,note\n0,1,5,\n1,2,5,\n", 2, "if a comma stands within a number"),
        ("# t,mass\n# mass,tt\n1,2\n", 2, "this comment or that on line 1"),
        ("name,t,mass\na,0,1\nTotal,0,1\nSource: lab,,\n", 3, "seems to be a total"),
        ("name,t,mass\na,0,1\nAverage,0,1\nSource: lab,,\n", 3, "seems to be an average"),
        ("is_on\nyes\nno\nt,is_on\n0,no\n", 1, "a header, and so does line 4"),
        ("name,t,1\na,0,x\nname,t,mass\nb,2,3\n", 1, "a header, and so does line 3"),
        ("t,mass,hohe\n0,1,NA\n1,1,-\n2,1,1.5\n", 1, "unknown `hohe`"),
        ("t,mass,hohe\n0,1,50cm\n", 1, "unknown `hohe`"),
        ("t,mass,hohe\n0,1,1/2\n", 1, "unknown `hohe`"),
        ("t,mass,hohe\n0,1,\"[1.5, 2.5]\"\n", 1, "unknown `hohe`"),
        ("t,mass,hohe\n0,1,2 m\n", 1, "unknown `hohe`"),
        ("t,mass\n# a,\"b\n0,1\n# c\"\n1,2\n", 2, "a quote in this comment"),
        ("t,mass,note\n\n0,1,\"a\r\nb\"\r\n1,2,\"open\n2,3,\n", 5, "a quote is never closed"),
        ("t,mass\n0,\u{1b}[2J\n", 2, "`\\u{1b}[2J`"),
    ] {
        assert_refused(text.as_bytes(), line, cause);
    }
}

#[test]
fn what_has_no_end_is_refused() {
    assert_refused(io::repeat(0), 1, "not plain text");
    assert_refused(b"t,mass\n0,1\n".chain(io::repeat(b'1')), 3, "longer than 1 MiB");
    let names: String = (0..20_000).map(|index| format!(",c{index}")).collect();
    assert_refused(format!("t{names}").as_bytes(), 1, "20001 columns, but the limit is 16384");
    let error = io::copy(&mut Limit { mebibytes: 1, advice: "a test" }.on(io::repeat(1)), &mut io::sink()).unwrap_err();
    assert_eq!(error.to_string(), "it is larger than 1 MiB, the limit for a test");
}

#[test]
fn utf_16_that_is_cut_short_keeps_its_whole_letters() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("cut-short.toml");
    for length in 1..130 {
        let text = "a".repeat(length);
        let bytes =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).chain([b'b']).collect::<Vec<_>>();
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(routh_tables::read_text(&path, routh_tables::TABLE), Ok(text + "\u{fffd}"));
    }
}
