//! Names that are unique and printable, or anonymous.

use rustc_hash::{FxHashMap, FxHashSet};

/// Leaves room for a suffix within the scenario's limit.
const LONGEST: usize = 400;

/// The names that must differ from each other.
#[derive(Default)]
pub(super) struct Namespace {
    is_anonymous: bool,
    taken: FxHashSet<String>,
    counters: FxHashMap<String, usize>,
    /// The names that are not as they were asked for.
    pub changed: Vec<String>,
}

impl Namespace {
    pub fn new(is_anonymous: bool) -> Self {
        Self { is_anonymous, ..Self::default() }
    }

    pub fn reserve(&mut self, name: &str) -> String {
        self.taken.insert(name.into());
        name.into()
    }

    /// Names things of one kind, each given with its owner's name. Anonymous names keep their
    /// order, which breaks ties between nodes and between inventory sources.
    pub fn claim_all<'a, K: std::hash::Hash + Eq>(
        &mut self,
        noun: &str,
        things: impl IntoIterator<Item = (K, &'a str, Option<&'a String>)>,
    ) -> FxHashMap<K, String> {
        let mut things: Vec<_> = things.into_iter().collect();
        things.sort_by_key(|&(_, name, _)| name);
        let mut uses = FxHashMap::<&str, usize>::default();
        things.iter().for_each(|(_, name, _)| *uses.entry(name).or_default() += 1);
        let digits = things.len().to_string().len();
        let named = things.into_iter().map(|(key, name, owner)| {
            (key, self.pick(noun, name, owner.filter(|_| uses[name] > 1), digits))
        });
        named.collect()
    }

    pub fn claim(&mut self, noun: &str, name: &str) -> String {
        self.pick(noun, name, None, 1)
    }

    fn pick(&mut self, noun: &str, asked: &str, owner: Option<&String>, digits: usize) -> String {
        let wanted = printable(&owner.map_or(asked.into(), |owner| format!("{asked} ({owner})")));
        let series = if self.is_anonymous { noun } else { &wanted };
        let counter = self.counters.entry(series.into()).or_default();
        loop {
            *counter += 1;
            let name = match *counter {
                nth if self.is_anonymous => format!("{}-{nth:0digits$}", noun.replace(' ', "-")),
                1 => wanted.clone(),
                2 => format!("{wanted} ({noun})"),
                nth => format!("{wanted} ({noun} {})", nth - 1),
            };
            if self.taken.insert(name.clone()) {
                self.changed.extend((!self.is_anonymous && name != asked).then(|| name.clone()));
                return name;
            }
        }
    }
}

/// The name as a scenario can hold it.
pub(super) fn printable(name: &str) -> String {
    let breaks =
        |letter: char| letter.is_control() || "\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(letter);
    let letters =
        name.chars().take(LONGEST).map(|letter| if breaks(letter) { ' ' } else { letter });
    match letters.collect::<String>().trim() {
        "" => "unnamed".into(),
        name => name.into(),
    }
}
