use crate::{Ball, ball};
use routh::Simulation;
use routh_report::__private::{Destination, Format};
use routh_report::{Report, save};
use std::fs;
use std::io::{self, ErrorKind};

#[test]
fn a_write_that_fails_leaves_the_earlier_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.csv");
    fs::write(&path, "earlier").unwrap();
    let result = Destination::check(&path, &Format::ALL).unwrap().write(|_, out| {
        out.write_all(&[b'x'; 100_000])?;
        assert_eq!(fs::read(&path)?, b"earlier");
        Err(io::Error::from(ErrorKind::StorageFull))
    });
    assert_eq!(result.unwrap_err().kind(), ErrorKind::StorageFull);
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"earlier".into(), 1));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_the_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["run.csv", "latest.csv"].map(|name| folder.path().join(name));
    fs::write(&file, "earlier").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&file, &link).unwrap();
    save(&ball(), &link).unwrap();
    assert!(link.is_symlink() && fs::read(&file).unwrap().starts_with(b"t,y,"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    fs::remove_file(&file).unwrap();
    save(&ball(), &link).unwrap();
    assert!(link.is_symlink() && file.is_file());
}

#[test]
fn what_cannot_be_shown_is_refused_with_its_cause_and_writes_nothing() {
    let (folder, run) = (tempfile::tempdir().unwrap(), ball());
    let pathless = Simulation::new(&Ball::default()).without_path().run(1.0).unwrap();
    for (report, name, cause) in [
        (Report::new(&run), "run.jpg", "its extension picks the format"),
        (Report::new(&run).plot(["energy.totl"]), "run.svg", "did you mean `energy.total`?"),
        (Report::new(&run).every(0.0), "run.csv", "must be positive"),
        (Report::new(&run).every(1e-15), "run.npy", "hundred million rows"),
        (Report::new(&pathless), "run.html", "without_path"),
    ] {
        let error = report.save(folder.path().join(name)).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

routh::model! {
    model Nothing {}

    model Wild {
        state x = 0;
        der(x) = 1;
        output lost = [sqrt(x - 0.5), exp(1000 * x), 1.7e308 * sin(9 * x), 1e-320 * x];
        draw disc(ln(x)) { at: [1e300 * x, tan(3 * x)], trail: 1 }
    }
}

#[test]
fn a_run_of_no_time_a_refused_one_and_numbers_out_of_range_all_have_their_files() {
    fn write_all<M: routh::Model>(report: Report<'_, M>) {
        for extension in ["html", "svg", "png", "gif", "csv", "json", "npy"] {
            let file = crate::saved(report.clone(), extension);
            let is_broken = |line: &str| line.starts_with("<poly") && (line.contains("NaN") || line.contains("inf"));
            assert!(file.len() > 1 && !String::from_utf8_lossy(&file).lines().any(is_broken), "{extension}");
        }
    }
    write_all(Report::new(&Simulation::new(&Ball::default()).run(0.0)));
    write_all(Report::new(&Simulation::new(&Ball { e: f64::NAN }).run(1.0).unwrap_err()));
    write_all(Report::new(&Simulation::new(&Ball::default()).run(f64::NAN).unwrap_err()));
    write_all(Report::new(&Simulation::new(&Nothing {}).run(0.0)));
    let (wild, names) = (Simulation::new(&Wild {}).run(1.0), (0..4).map(|index| format!("lost[{index}]")));
    write_all(Report::new(&wild).plot(names).scene(routh_report::Scene::new().speed(10.0)));
}
