//! A batch as JUnit XML: a suite for each script, and a case for each expectation.

use mcp_shared::sanitize;
use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use crate::run::{Batch, Outcome, Report};

pub(super) fn xml(batch: &Batch<Report>) -> Result<String, SerializeError> {
    let mut junit = quick_junit::Report::new("pact");
    junit
        .set_time(batch.duration)
        .add_test_suites(batch.results.iter().map(suite));
    junit.to_string()
}

fn suite(report: &Report) -> TestSuite {
    let case = |name: &str, problem: Option<(NonSuccessKind, String)>| {
        let status = problem.map_or_else(TestCaseStatus::success, |(kind, message)| {
            let mut status = TestCaseStatus::non_success(kind);
            status.set_message(&*sanitize::text(&message));
            status
        });
        let mut case = TestCase::new(&*sanitize::text(name), status);
        case.set_classname(&*sanitize::text(&report.file));
        case
    };
    let expectations = report.expectations.iter().map(|one| {
        let failure = || {
            (
                NonSuccessKind::Failure,
                format!("{}:{}: {}", one.file, one.line, one.message),
            )
        };
        case(
            &one.description,
            (one.result == Outcome::Fail).then(failure),
        )
    });
    let whole = case(
        "runs to its end",
        report
            .error
            .as_ref()
            .map(|error| (NonSuccessKind::Error, error.to_string())),
    );
    let mut suite = TestSuite::new(&*sanitize::text(&report.file));
    suite
        .set_time(report.duration)
        .add_test_cases(expectations.chain([whole]));
    suite
}
