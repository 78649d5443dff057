//! A file as people save it gives the clean file's model.

use super::*;

const SITE: &str = "\
start: 2025-04-01
time_zone: Europe/Berlin
instances:
  - {hostname: a, cpu: 4, memory: 16Gi}
instance_groups: [{name: g}, {name: h}]
job_templates:
  - {name: Größe 🚀, duration: 5400, allow_simultaneous: true, instance_groups: [g]}
  - {name: =sum, duration: 5400, allow_simultaneous: true}
launches: launches.csv
";

const LAUNCHES: &str = "\
at,template,duration,status,instance_groups
2025-04-03T09:00:00+02:00,Größe 🚀,1.5,failed,g|h
2025-04-13T14:05:00+02:00,=sum,5400,,
";

fn read(site: impl AsRef<[u8]>, launches: impl AsRef<[u8]>) -> Result<Model, Error> {
    let folder = Folder::new();
    folder.write("site.yaml", site);
    folder.write("launches.csv", launches);
    let source = Source::open(folder.path("site.yaml"))?;
    let model = source.resolve()?.model;
    assert_same(&super::model(&source.to_yaml()), &model);
    Ok(model)
}

#[track_caller]
fn assert_clean(site: impl AsRef<[u8]>, launches: impl AsRef<[u8]>) {
    assert_same(&read(site, launches).unwrap(), &read(SITE, LAUNCHES).unwrap());
}

#[test]
fn encodings_and_line_ends_do_not_count() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    assert_clean(utf16(SITE), utf16(LAUNCHES));
    assert_clean(format!("\u{feff}{SITE}"), format!("\u{feff}{LAUNCHES}"));
    for end in ["\r\n", "\r", "\n\n"] {
        assert_clean(SITE.replace('\n', end), LAUNCHES.replace('\n', end));
    }
    assert_says(read(b"name: Gr\xf6\xdfe", ""), &["site.yaml", "line 1", "UTF-8"]);
}

#[test]
fn values_have_many_spellings() {
    for (clean, respelt) in [
        ("5400", "'5400'"),
        ("5400", "1h 30m"),
        ("5400", "01:30:00"),
        ("true", "Yes"),
        ("16Gi", "16 GB"),
        ("[g]", "g"),
        ("2025-04-01", "1 Apr 2025"),
        ("start:", "---\nseed:\nstart:"),
    ] {
        assert_clean(SITE.replace(clean, respelt), LAUNCHES);
    }
}

#[test]
fn anchors_and_json_are_read() {
    let merged = SITE.replace("- {name: Größe", "- &t {name: Größe");
    assert_clean(
        merged.replace("=sum, duration: 5400,", "=sum, <<: *t, instance_groups: [],"),
        LAUNCHES,
    );

    let mut json: serde_json::Value = serde_saphyr::from_str(SITE).unwrap();
    json["$schema"] = "forkcast.schema.json".into();
    assert_clean(
        json.to_string().replace("🚀", "\\ud83d\\ude80").replace("pe/B", "pe\\/B"),
        LAUNCHES,
    );
    assert_clean(format!("{json:#}").replace("  ", "\t"), LAUNCHES);
}

#[test]
fn a_spreadsheet_may_respell_the_launches() {
    for launches in [
        "Launches in April\n\nJob Template;At;Duration;Status;Instance Groups\n\
         Größe 🚀;03.04.2025 09:00;1,5;Failed;g | h\n;;;;\n'=sum;13.04.2025 14:05;01:30:00;;\n",
        "at\ttemplate\tduration\tstatus\tinstance_groups\tnotes\n\
         04/03/2025 9:00 AM\tGröße 🚀\t\"1.5\"\tFAILED\t\"[\"\"g\"\",\"\"h\"\"]\"\tlate\n\
         04/13/2025 12:05 UTC\t=sum\t1h 30m\t\t\t\n",
        "at,template,duration,status,instance_groups\n\
         1743663600,Größe 🚀,1500ms,error,g|h\n12d14h5m,=sum,\"5,400.0\",,\n",
    ] {
        assert_clean(SITE, launches);
    }
}

#[test]
fn what_could_be_misread_is_refused_at_its_line() {
    for (launches, says) in [
        ("at,template\n03/04/2025,=sum", ["launches.csv:2:", "day or the month"]),
        ("at,template,duraton\n1,=sum,5", ["launches.csv:1:", "did you mean `duration`"]),
        ("at,template,forks\n\n1,=sum,-5", ["launches.csv:3:", "in `forks`"]),
        ("at,template\n,=sum", ["launches.csv:2:", "needs `at`"]),
        ("at,template\n1,5,=sum", ["launches.csv:2:", "this row has 3"]),
        ("at,template\n45750.375,=sum\n45760.5,=sum", ["launches.csv:2:", "count of days"]),
        ("at,template\r1,=sum\r2,sum", ["launches.csv:3:", "did you mean `=sum`"]),
        ("when,template\n1,=sum", ["launches.csv:1:", "no column `at`"]),
    ] {
        assert_says(read(SITE, launches), &says);
    }
}
