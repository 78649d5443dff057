//! How one figure changed, and whether that is for the better.

use serde::Serialize;

use super::pair::Pair;
use crate::model::Figure;
use crate::stats::Interval;
use crate::study::goals::Caveat;

/// What a [`Difference`] amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// The sides agree in every replication.
    Same,
    /// The whole interval is on the good side of zero.
    Better,
    /// The whole interval is on the bad side of zero.
    Worse,
    /// It rose, which for this figure is neither good nor bad.
    Higher,
    /// It fell, which for this figure is neither good nor bad.
    Lower,
    /// Chance could explain it.
    Unclear,
}

impl Mark {
    fn of(figure: Figure, change: Interval) -> Self {
        let (rise, fall) = match figure {
            Figure::Created | Figure::Utilization | Figure::PeakUtilization => {
                (Self::Higher, Self::Lower)
            }
            Figure::Throughput => (Self::Better, Self::Worse),
            _ => (Self::Worse, Self::Better),
        };
        match change {
            Interval { low: 0.0, high: 0.0 } => Self::Same,
            Interval { low, .. } if low > 0.0 => rise,
            Interval { high, .. } if high < 0.0 => fall,
            _ => Self::Unclear,
        }
    }
}

/// One figure on the base and on another side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// Which.
    pub figure: Figure,
    /// None where the base has no such jobs.
    pub base: Option<f64>,
    /// The same for the other side.
    pub other: Option<f64>,
    /// Where the true change lies.
    pub interval: Option<Interval>,
    /// What that amounts to.
    pub mark: Mark,
    /// Why there is no interval, or why the mark does not follow from it.
    pub caveat: Option<Caveat>,
}

impl Difference {
    pub(super) fn of(pair: &Pair, figure: Figure, confidence: f64) -> Self {
        let estimates = pair.estimates(figure);
        let [base, other] = estimates.each_ref().map(|it| it.as_ref().map(|it| it.value));
        let (interval, mark, caveat) = match estimates {
            [None, None] => (None, Mark::Same, Some(Caveat::NothingMeasured)),
            [None, _] | [_, None] => (None, Mark::Unclear, Some(Caveat::OneSided)),
            [Some(base), Some(other)] => {
                let figures = pair.join(figure, base, other);
                match figures.change(confidence) {
                    Some(change) => (Some(change), Mark::of(figure, change), None),
                    None => (None, Mark::Unclear, Caveat::of(figures.basis())),
                }
            }
        };
        Self { figure, base, other, interval, mark, caveat }
    }

    /// The other's figure less the base's.
    pub fn change(&self) -> Option<f64> {
        Some(self.other? - self.base?)
    }

    /// The change as a share of the base's figure; none from a base of zero.
    pub fn relative(&self) -> Option<f64> {
        Some(self.change()? / self.base.filter(|&base| base > 0.0)?)
    }
}
