//! The API's paged lists, read a few requests at a time.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::client::Client;
use super::types::{Id, Identified, Reference, number};
use super::{ApiError, Fault, Progress};
use crate::import::MAX_JOBS;

/// The most that AWX allows by default.
const PAGE_SIZE: u64 = 200;
/// A long list is read in ranges of ids with about this many entries each. The controller counts
/// a query's matches for every page, so an open range would cost it the square of the length.
const RANGE_SIZE: u64 = 5_000;

#[derive(Deserialize)]
struct Page<T> {
    #[serde(default, deserialize_with = "number")]
    count: u64,
    next: Option<String>,
    results: Vec<T>,
}

pub(super) struct Lists<'a> {
    pub client: &'a Client,
    pub progress: &'a dyn Progress,
}

impl Lists<'_> {
    /// Every entry of `list` that passes `filter`, in id order. Each page is asked for by the last
    /// id seen, so that entries added or deleted meanwhile shift nothing.
    pub fn all<T>(&self, list: &str, filter: &str) -> Result<Vec<T>, ApiError>
    where
        T: DeserializeOwned + Identified + Send,
    {
        let query = format!("{list}/?order_by=id&page_size={PAGE_SIZE}{filter}");
        let Page { count, next, results: mut entries } = self.page::<T>(&query)?;
        if count > MAX_JOBS as u64 {
            return Err(ApiError::TooMany(list.into()));
        }
        self.progress.begin(list, count);
        self.progress.advance(entries.len() as u64);
        let (Some(_), Some(Id(after))) = (next, entries.last().map(T::id)) else {
            return Ok(entries);
        };
        let Some(Reference { id: Id(last) }) = self.newest(list)? else { return Ok(entries) };
        let ranges = (count / RANGE_SIZE).max(1);
        let width = last.saturating_sub(after).div_ceil(ranges);
        let edge = |range: u64| after.saturating_add(width.saturating_mul(range)).min(last);
        let parts: Vec<Vec<T>> = (0..ranges)
            .into_par_iter()
            .map(|range| self.range(list, &query, edge(range), edge(range + 1)))
            .collect::<Result<_, _>>()?;
        entries.reserve_exact(parts.iter().map(Vec::len).sum());
        entries.extend(parts.into_iter().flatten());
        Ok(entries)
    }

    fn range<T>(&self, list: &str, query: &str, mut after: u64, to: u64) -> Result<Vec<T>, ApiError>
    where
        T: DeserializeOwned + Identified,
    {
        let mut entries = vec![];
        while after < to {
            let page = self.page::<T>(&format!("{query}&id__gt={after}&id__lte={to}"))?;
            if page.results.iter().any(|entry| entry.id().0 <= after) {
                return Err(ApiError::EndlessList(list.into()));
            }
            after = page.next.and(page.results.last()).map_or(to, |entry| entry.id().0);
            self.progress.advance(page.results.len() as u64);
            entries.extend(page.results);
        }
        entries.shrink_to_fit();
        Ok(entries)
    }

    /// The entry with the highest id.
    pub fn newest<T: DeserializeOwned>(&self, list: &str) -> Result<Option<T>, ApiError> {
        self.first(&format!("{list}/?order_by=-id&page_size=1"))
    }

    /// The first entry that `query` gives.
    pub fn first<T: DeserializeOwned>(&self, query: &str) -> Result<Option<T>, ApiError> {
        Ok(self.page(query)?.results.into_iter().next())
    }

    /// For each of `owners` in `list`, the ids in its `relation`, or `None` if they are withheld.
    pub fn related(
        &self,
        list: &str,
        owners: Vec<Id>,
        relation: &str,
    ) -> Result<BTreeMap<Id, Option<Vec<Id>>>, ApiError> {
        self.progress.begin(&format!("{relation} of {list}"), owners.len() as u64);
        let ids_of = |Id(owner)| {
            let ids = unless_withheld(self.as_listed(&format!("{list}/{owner}/{relation}/")))?;
            self.progress.advance(1);
            Ok((Id(owner), ids))
        };
        owners.into_par_iter().map(ids_of).collect()
    }

    /// Asks for no order, since any would replace the order of preference.
    fn as_listed(&self, list: &str) -> Result<Vec<Id>, ApiError> {
        let mut ids = indexmap::IndexSet::new();
        let mut link = Some(format!("{list}?page_size={PAGE_SIZE}"));
        while let Some(query) = link {
            let (page, known) = (self.page::<Reference>(&query)?, ids.len());
            ids.extend(page.results.iter().map(Reference::id));
            link = page.next;
            if link.is_some() && ids.len() == known {
                return Err(ApiError::EndlessList(list.into()));
            }
        }
        Ok(ids.into_iter().collect())
    }

    fn page<T: DeserializeOwned>(&self, query: &str) -> Result<Page<T>, ApiError> {
        let page: Page<T> = self.client.get(query)?;
        page.next.as_deref().map(|next| self.client.resolve(next)).transpose()?;
        Ok(page)
    }
}

/// For what an import can do without.
pub(super) fn unless_withheld<T>(reply: Result<T, ApiError>) -> Result<Option<T>, ApiError> {
    match reply {
        Err(error) if error.fault().is_some_and(Fault::is_withheld) => Ok(None),
        reply => reply.map(Some),
    }
}
