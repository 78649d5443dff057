//! Like nodes as one entry with a `count`, and the sizes that a plan may vary.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use crate::import::document::{Keys, Yaml, entries, entry, push, text};
use crate::model::{GroupId, Model, Node, NodeType, path_step};

/// A plan's grid grows with each thing that varies.
const MOST_VARIED: usize = 4;

struct Pool<'m> {
    name: String,
    /// All but the hostname.
    keys: Keys,
    nodes: Vec<&'m Node>,
}

pub(super) fn write(yaml: &mut Yaml, site: &Keys, model: &Model) {
    let pools = pools(site, model);
    let vary = variations(&pools, model);
    if !vary.is_empty() {
        yaml.comment("What `forkcast plan` may change.");
        yaml.keys(&entry(json!({"plan": {"vary": vary}})));
    }
    let mut keys = Keys::new();
    for folded in entries(site, "instances").filter(|it| it.contains_key("count")) {
        push(&mut keys, "instances", folded.clone());
    }
    let mut pool_of = IndexMap::<&str, &str>::new();
    for pool in &pools {
        let mut folded = entry(json!({"hostname": pool.name, "count": pool.nodes.len()}));
        folded.extend(pool.keys.clone());
        push(&mut keys, "instances", folded);
        pool_of.extend(pool.nodes.iter().map(|node| (&*node.hostname, &*pool.name)));
    }
    for group in entries(site, "instance_groups") {
        let Some(members) = group.get("instances").and_then(Value::as_array) else { continue };
        let members = members.iter().map(|member| text(Some(member)));
        let members: IndexSet<_> =
            members.map(|it| pool_of.get(&*it).map_or(it, |&pool| pool.into())).collect();
        let group = json!({"name": group.get("name"), "instances": Vec::from_iter(members)});
        push(&mut keys, "instance_groups", entry(group));
    }
    if keys.is_empty() {
        return;
    }
    yaml.comment("Nodes of the same size and groups, as one entry each.");
    yaml.keys(&keys);
}

/// Largest first.
fn pools<'m>(site: &Keys, model: &'m Model) -> Vec<Pool<'m>> {
    let mut nodes: FxHashMap<&str, (&Node, Vec<GroupId>)> =
        model.nodes.iter().map(|node| (&*node.hostname, (node, vec![]))).collect();
    for (id, group) in model.groups.iter_enumerated() {
        for &node in &group.nodes {
            nodes.entry(&model.nodes[node].hostname).and_modify(|(_, groups)| groups.push(id));
        }
    }
    let mut alike = IndexMap::<(Keys, &[GroupId]), Vec<&Node>>::new();
    for instance in entries(site, "instances").filter(|it| !it.contains_key("count")) {
        let mut keys = instance.clone();
        if let Some((node, groups)) = nodes.get(&*text(keys.shift_remove("hostname").as_ref())) {
            alike.entry((keys, groups)).or_default().push(node);
        }
    }
    alike.sort_by_cached_key(|_, nodes| std::cmp::Reverse(capacity(nodes)));
    let hostnames = alike.values().map(|nodes| &*nodes[0].hostname);
    let names = names(&Vec::from_iter(hostnames), model);
    let pools = alike.into_iter().zip(names);
    pools.map(|(((keys, _), nodes), name)| Pool { name, keys, nodes }).collect()
}

/// The shortest of `exec`, `exec-2` and `exec-2.example.org_` that tells each pool's first node from
/// the others'. Such names keep the order that breaks ties between equal nodes.
fn names(hostnames: &[&str], model: &Model) -> Vec<String> {
    fn forms(hostname: &str) -> [&str; 2] {
        let short = hostname.split('.').next().unwrap_or_default();
        [short.trim_end_matches(|letter: char| !letter.is_alphabetic()), short]
    }
    let mut uses = FxHashMap::<&str, usize>::default();
    for [stem, short] in hostnames.iter().map(|hostname| forms(hostname)) {
        // A pool `exec` numbers its nodes, which must not meet another pool `exec-2`.
        let numbered = short.rsplit_once('-').map(|(pool, _)| pool);
        let claimed: FxHashSet<_> = [stem, short].into_iter().chain(numbered).collect();
        claimed.into_iter().for_each(|form| *uses.entry(form).or_default() += 1);
    }
    let mut taken: FxHashSet<String> = model.nodes.iter().map(|it| it.pool.clone()).collect();
    let name = |hostname: &&str| {
        let short = forms(hostname).into_iter().filter(|form| !form.is_empty() && uses[form] == 1);
        let spare = (1..).map(|length| format!("{hostname}{}", "_".repeat(length)));
        let is_free = |name: &String| name == hostname || taken.insert(name.clone());
        short.map(String::from).chain(spare).find(is_free)
    };
    hostnames.iter().filter_map(name).collect()
}

fn capacity(nodes: &[&Node]) -> u64 {
    nodes.iter().map(|node| u64::from(node.capacity)).sum()
}

/// The largest pools that execute jobs, then the caps of container groups, or else the control nodes.
fn variations(pools: &[Pool], model: &Model) -> Vec<String> {
    let caps = model.groups.iter().filter(|group| group.is_container_group).filter_map(|group| {
        let name = path_step(&group.name);
        let caps = [
            ("max_forks", group.caps.max_forks),
            ("max_concurrent_jobs", group.caps.max_concurrent_jobs),
        ];
        let (key, cap) = caps.into_iter().find(|&(_, cap)| cap > 0)?;
        Some((format!("instance_groups.{name}.{key}"), u64::from(cap)))
    });
    let counts = |does: fn(NodeType) -> bool| {
        let pools =
            pools.iter().filter(move |it| does(it.nodes[0].node_type) && it.nodes[0].enabled);
        pools.map(|it| (format!("instances.{}.count", path_step(&it.name)), it.nodes.len() as u64))
    };
    let mut varied = Vec::from_iter(counts(NodeType::executes).chain(caps));
    if varied.is_empty() {
        varied.extend(counts(NodeType::controls));
    }
    let range = |(path, now): (String, u64)| format!("{path}={}..{}", now.div_ceil(2), now * 4);
    varied.into_iter().take(MOST_VARIED).map(range).collect()
}
