//! The manual's commands give the outputs that it shows, and its links lead somewhere.
//!
//! In a `console` block, a line that begins with `$ ` is run by `sh`, and what follows is its
//! standard output and error. `...` stands for any lines, or within a line for any text. The blocks
//! of a page share one folder. `DOCS=overwrite cargo test docs::` rewrites stale outputs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use snapbox::filter::NormalizeToExpected;

use crate::support::{Folder, repository};

const BLOCK: &str = "```console\n";
const FENCE: &str = "```";

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let is_page = |path: &PathBuf| path.extension().is_some_and(|it| it == "md");
    files_in(".").chain(files_in("docs")).filter(is_page)
}

/// A folder with a copy of `scenarios/`.
fn checkout() -> Folder {
    let folder = Folder::new();
    let copy =
        Command::new("cp").arg("-R").args([repository("scenarios"), folder.path("")]).status();
    assert!(copy.unwrap().success());
    folder
}

/// What a command prints, with the wildcards of `shown` wherever they still fit.
fn output(folder: &Folder, command: &str, shown: &str) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_forkcast")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(folder.path(""));
    let ran = shell.env_clear().env("PATH", path).output().unwrap();
    let printed = String::from_utf8(ran.stdout).unwrap();
    let is_explained = ran.status.code() <= Some(1) || shown.contains("error");
    assert!(is_explained && ran.status.code().is_some(), "{command}\n{printed}");

    let line = |line: &str| if line == "..." { line.into() } else { line.replace("...", "[..]") };
    let pattern: String = shown.lines().map(|each| line(each) + "\n").collect();
    let fitted = NormalizeToExpected::new().redact().normalize(printed.into(), &pattern.into());
    fitted.to_string().replace("[..]", "...")
}

/// A block as it would be written today.
fn rerun(folder: &Folder, block: &str) -> String {
    assert!(block.starts_with("$ "), "a console block begins with a command:\n{block}");
    let (mut lines, mut fresh) = (block.split_inclusive('\n').peekable(), String::new());
    while let Some(first) = lines.next() {
        let (mut command, mut shown) = (first.to_string(), String::new());
        while command.ends_with("\\\n") {
            command += lines.next().unwrap();
        }
        while let Some(line) = lines.next_if(|line| !line.starts_with("$ ")) {
            shown += line;
        }
        fresh += &command;
        fresh += &output(folder, &command["$ ".len()..], &shown);
    }
    fresh
}

#[test]
fn commands_print_what_the_pages_show() {
    let mut stale = String::new();
    for page in pages() {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), checkout());
        let mut parts = text.split(BLOCK);
        let mut fresh = parts.next().unwrap().to_string();
        for part in parts {
            let (block, prose) = part.split_once(FENCE).unwrap();
            let today = rerun(&folder, block);
            if today != block {
                stale += &format!("{} shows\n{block}\nbut today it is\n{today}\n", page.display());
            }
            fresh.extend([BLOCK, &today, FENCE, prose]);
        }
        if fresh != text && env::var("DOCS").is_ok_and(|it| it == "overwrite") {
            fs::write(page, fresh).unwrap();
        }
    }
    assert!(stale.is_empty(), "{stale}`DOCS=overwrite cargo test docs::` rewrites them");
}

#[test]
fn a_wrong_output_is_told_from_a_right_one() {
    let right = "$ seq 11 \\\n  15\n11\n...\n...5\n$ forkcast --version\nforkcast ...\n";
    assert_eq!(rerun(&Folder::new(), right), right);
    assert_eq!(
        rerun(&Folder::new(), &right.replace("\n11\n", "\n10\n")).lines().nth(2),
        Some("11")
    );
}

/// What a link calls a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

#[test]
fn relative_links_resolve() {
    let mut broken = vec![];
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_place = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == place)
            };
            if !target.exists()
                || !place.is_empty() && !fs::read_to_string(target).is_ok_and(has_place)
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
