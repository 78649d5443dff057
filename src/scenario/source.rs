//! A scenario as written: its files joined and its overrides applied, but not yet checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::form::{Layout, Read, Record};
use super::format::{Document, Launch, Recorded, VERSION};
use super::merge::merge;
use super::path::{Override, steps};
use super::problem::{Error, Input, Problem, Span};
use super::resolve::{Scenario, resolve};
use super::sheet::Sheet;
use super::tree::{Node, Value, Word};
use super::{limits, text, units, walk, yaml};
use crate::model::quoted;

type ReadSheet = fn(&Layout, usize, &Arc<Input>) -> Result<Sheet, Problem>;

/// The keys that can hold a table.
const SHEETS: [(&str, &Layout, ReadSheet); 2] = [
    ("launches", Launch::LAYOUT, Sheet::read::<{ Launch::LAYOUT.key_count() }>),
    ("recorded", Recorded::LAYOUT, Sheet::read::<{ Recorded::LAYOUT.key_count() }>),
];

/// A scenario's text, with all the files that it names. Cloning and changing one is cheap.
///
/// ```
/// use forkcast::scenario::Source;
///
/// let source = Source::from_text("site", "instances: [{hostname: exec, capacity: 50}]")?;
/// let larger = source.with(&["instances.exec.count=8".parse()?])?;
/// assert_eq!(larger.resolve()?.model.nodes.len(), 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Source {
    inputs: Vec<Arc<Input>>,
    /// The keys and values in the files so far.
    values: usize,
    root: Node,
    overrides: Vec<Override>,
}

impl Source {
    /// Reads a YAML or JSON file, the files that it extends, and its CSV files.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(read(path.as_ref(), limits::FILE_BYTES).map_err(|cause| Error::plain(&cause))?)
    }

    /// Reads a text, which messages call `name`. Its paths start from the working directory.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Error> {
        if text.len() as u64 > limits::FILE_BYTES {
            let most = limits::FILE_BYTES >> 20;
            return Err(Error::plain(&format!("{name} is over the limit of {most} MiB")));
        }
        Self::new(Input { name: name.into(), path: None, text: text.into() })
    }

    fn new(input: Input) -> Result<Self, Error> {
        Self::default().changed(|source| {
            let (mut root, base) = source.document(input)?;
            // A scenario does not take the name of the one that it extends.
            default_name(&mut root, &source.inputs);
            source.root = source.extended(root, base)?;
            Ok(())
        })
    }

    /// The same scenario with these changes, in order.
    pub fn with(&self, overrides: &[Override]) -> Result<Self, Error> {
        overrides.iter().try_fold(self.clone(), |source, each| source.changed(|it| it.apply(each)))
    }

    /// Checks the scenario and builds its model.
    pub fn resolve(&self) -> Result<Scenario, Error> {
        resolve(&self.root, &self.inputs)
    }

    /// The value of each place that a path names, as an override would give it.
    ///
    /// A key that is absent gives its default, or nothing if that depends on other keys.
    pub fn get(&self, path: &str) -> Result<Vec<String>, Error> {
        let input = Arc::new(Input { name: "path".into(), path: None, text: path.into() });
        let found = steps(0, path).and_then(|steps| walk::get(&self.root, &steps));
        let found = found.map_err(|problem| Error::new(&[problem], &[input]))?;
        let json = |node| serde_json::to_string(node).unwrap_or_default();
        Ok(found.iter().map(|node| node.text().map_or_else(|| json(node), String::from)).collect())
    }

    /// The SHA-256 of its files' texts and its overrides, in hexadecimal.
    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        for input in &self.inputs {
            hash.update((input.text.len() as u64).to_le_bytes());
            hash.update(&input.text);
        }
        hex::encode(hash.finalize())
    }

    /// The files that it was read from, its own first.
    pub fn files(&self) -> Vec<PathBuf> {
        self.inputs.iter().filter_map(|input| input.path.clone()).collect()
    }

    /// The overrides that have been applied, in order.
    pub fn overrides(&self) -> &[Override] {
        &self.overrides
    }

    /// One scenario that gives the same model and needs no other file.
    pub fn to_yaml(&self) -> String {
        let mut root = self.root.clone();
        root.remove(&["version"]);
        format!("version: {VERSION}\n{}", yaml::write(&root))
    }

    /// The same scenario with a CSV text, of several lines, as its `launches` or `recorded`.
    pub(crate) fn with_table(self, key: &str, text: String) -> Result<Self, Error> {
        self.changed(|source| {
            source.root.edit(&Word::new(key, Span::default()), |node| {
                node.value = Value::Text(text.into())
            });
            Ok(())
        })
    }

    /// Its keys as JSON, without those of `left_out`.
    pub(crate) fn to_json(&self, left_out: &[&str]) -> serde_json::Value {
        let mut root = self.root.clone();
        root.remove(left_out);
        serde_json::to_value(&root).unwrap_or_default()
    }

    fn changed(mut self, by: impl FnOnce(&mut Self) -> Result<(), Problem>) -> Result<Self, Error> {
        match by(&mut self).and_then(|()| self.read_sheets()) {
            Ok(()) => Ok(self),
            Err(problem) => Err(Error::new(&[problem], &self.inputs)),
        }
    }

    fn add(&mut self, input: Input) -> usize {
        self.inputs.push(input.into());
        self.inputs.len() - 1
    }

    fn apply(&mut self, change: &Override) -> Result<(), Problem> {
        let path = None;
        let input = self.add(Input { name: "override".into(), path, text: change.to_string() });
        walk::set(&mut self.root, &steps(input, change.path())?, &change.node(input)?)?;
        if let Some(base) = self.root.get("extends") {
            let problem = base.span.problem("an override cannot change `extends`");
            return Err(problem.remedy("write a scenario that extends that file"));
        }
        default_name(&mut self.root, &self.inputs);
        self.overrides.push(change.clone());
        Ok(())
    }

    /// A file's own keys, and what it extends.
    fn document(&mut self, input: Input) -> Result<(Node, Option<Node>), Problem> {
        let number = self.add(input);
        let mut root = yaml::parse(number, &self.inputs[number].text, 0, &mut self.values)?;
        if !matches!(root.value, Value::Map(_)) {
            let cause = if root.is_null() { "the file is empty" } else { "this is not a scenario" };
            let remedy = "a scenario is a map with keys such as `instances`; see `forkcast init`";
            return Err(root.span.problem(cause).remedy(remedy));
        }
        if let Some(node) = root.get("version")
            && let Some(Ok(version)) = node.text().map(units::count)
            && version > VERSION.into()
        {
            let cause = format!(
                "the scenario is in version {version} of the format, which is newer than this \
                 forkcast: it reads version {VERSION}"
            );
            return Err(node.span.problem(cause).remedy("upgrade forkcast"));
        }
        let base = root.get("extends").cloned();
        root.remove(&["extends", "$schema"]);
        Ok((root, base))
    }

    fn extended(&mut self, root: Node, base: Option<Node>) -> Result<Node, Problem> {
        let Some(named) = base else { return Ok(root) };
        if self.inputs.len() == limits::EXTENDS {
            return Err(named.span.too_many("files in a chain of `extends`", limits::EXTENDS));
        }
        let input = self.read_named(&named, limits::FILE_BYTES)?;
        let identity = |input: &Input| input.path.as_ref()?.canonicalize().ok();
        let file = identity(&input);
        if file.is_some() && self.inputs.iter().any(|earlier| identity(earlier) == file) {
            let problem = named.span.problem(format!("{} extends itself", quoted(&input.name)));
            return Err(problem.remedy("take `extends` out of one file of the loop"));
        }
        let (base, further) = self.document(input)?;
        let mut base = self.extended(base, further)?;
        merge(&mut base, &root, Document::FORM)?;
        Ok(base)
    }

    /// A path starts from the file that it is in, or in an override from the scenario.
    fn read_named(&self, named: &Node, max_bytes: u64) -> Result<Input, Problem> {
        let name = named.text().ok_or_else(|| named.span.problem("expected one file's path"))?;
        let path_of = |input: usize| self.inputs.get(input)?.path.as_deref();
        let folder = path_of(named.span.input as usize).or(path_of(0)).and_then(Path::parent);
        let input = read(&folder.unwrap_or(Path::new("")).join(name), max_bytes);
        input.map_err(|cause| named.span.problem(cause))
    }

    /// A text of several lines is a table itself, and any other the path of one.
    fn read_sheets(&mut self) -> Result<(), Problem> {
        for (key, layout, read) in SHEETS {
            let Some(named) = self.root.get(key).cloned() else { continue };
            let Some(text) = named.text() else { continue };
            let number = self.add(match text.contains('\n') {
                true => {
                    Input { name: format!("the table in `{key}`"), path: None, text: text.into() }
                }
                false => self.read_named(&named, limits::CSV_BYTES)?,
            });
            let sheet = Value::Sheet(read(layout, number, &self.inputs[number])?.into());
            self.root.edit(&Word::new(key, named.span), |node| node.value = sheet);
        }
        Ok(())
    }
}

/// A scenario without a name has that of its own file.
fn default_name(root: &mut Node, inputs: &[Arc<Input>]) {
    if root.get("name").is_none() {
        let stem = inputs.first().and_then(|own| Path::new(&own.name).file_stem());
        let stem = stem.map_or("scenario".into(), |stem| stem.to_string_lossy());
        let name = Word::new(&stem, Span::default());
        root.edit(&Word::new("name", name.span), |value| *value = name.into());
    }
}

fn read(path: &Path, max_bytes: u64) -> Result<Input, String> {
    let name = path.display().to_string();
    let text = text::read(path, max_bytes).map_err(|cause| format!("{name}: {cause}"))?;
    Ok(Input { name, path: Some(path.into()), text })
}

impl std::fmt::Debug for Source {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.inputs.iter().map(|input| &input.name)).finish()
    }
}
