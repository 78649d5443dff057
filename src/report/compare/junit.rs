//! A comparison as JUnit XML: a suite for each side, and a case for each gate.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Compared;
use super::words::{self, plain};
use crate::report::output::FileKind;
use crate::report::{Provenance, human};
use crate::study::compare::{Contrast, GateResult};
use crate::study::goals::Verdict;

const NAME: &str = "forkcast compare";
const MOST_ROWS: usize = 50;

/// The file that [`Compared::junit`] is written to.
pub const JUNIT: FileKind = FileKind {
    name: "a JUnit report",
    recognizes: |opening| opening.contains(&format!("<testsuites name=\"{NAME}\"")),
};

impl Compared {
    /// A gate that cannot tell fails, or is skipped where that is allowed.
    pub fn junit(&self) -> Result<String, quick_junit::SerializeError> {
        let sides = self.comparison.contrasts.iter().zip(&self.sources[1..]);
        let mut report = Report::new(NAME);
        report.add_test_suites(sides.map(|(contrast, source)| self.suite(contrast, source)));
        report.to_string()
    }

    fn suite(&self, contrast: &Contrast, source: &Provenance) -> TestSuite {
        let name = human::printable(&contrast.name);
        let mut suite = TestSuite::new(&*name);
        suite.add_properties([
            ("forkcast", Provenance::FORKCAST),
            ("base", &human::printable(self.comparison.base().name())),
            ("base_digest", &self.sources[0].digest),
            ("digest", &source.digest),
            ("overrides", &human::printable(&source.overrides.join(","))),
            ("seed", &source.seed.to_string()),
            ("replications", &self.comparison.replications.to_string()),
        ]);
        let gates = if contrast.gates.is_empty() { &contrast.losses() } else { &contrast.gates };
        for gate in gates {
            let mut case = self.case(gate, contrast);
            case.set_classname(&*name);
            suite.add_test_case(case);
        }
        suite
    }

    fn case(&self, gate: &GateResult, contrast: &Contrast) -> TestCase {
        let mut lines = words::evidence(gate, MOST_ROWS);
        if gate.rows.is_empty() && gate.verdict == Verdict::Missed {
            let rerouted: Vec<_> = contrast.routing.rerouted().map(String::from).collect();
            lines.push(format!("eligible groups changed: {}", words::names(&rerouted, MOST_ROWS)));
        }
        let mut status = match gate.verdict {
            Verdict::Met => TestCaseStatus::success(),
            Verdict::Unclear if self.allows_unclear => TestCaseStatus::skipped(),
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        let first = lines.first().map(|line| plain(line)).unwrap_or_default();
        status.set_type(words::verdict(gate.verdict));
        status.set_message(format!("{}: {first}", words::verdict(gate.verdict)));
        let mut case = TestCase::new(&*human::printable(&gate.text), status);
        case.set_system_out(plain(&lines.join("\n")));
        case
    }
}
