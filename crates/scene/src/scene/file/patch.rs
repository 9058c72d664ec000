//! Edits to TOML text that leave every other byte alone. A document model would regroup dotted
//! keys, which scenes are full of.

use std::collections::BTreeSet;
use std::ops::Range;

use toml_writer::ToTomlKey;

use super::item::Item;

pub struct Patch<'a> {
    text: &'a str,
    /// None overlap. Those at one place keep their order.
    edits: Vec<(Range<usize>, String)>,
    /// Where an empty inline table has been given its first key.
    filled: BTreeSet<usize>,
}

/// A new key, and its value as TOML.
pub type Assignment = (Vec<String>, String);

impl<'a> Patch<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, edits: Vec::new(), filled: BTreeSet::new() }
    }

    /// Gives the key at `path` this value. `table` is the root, or has a header or braces.
    pub fn set(&mut self, table: &Item, path: &[&str], value: &str) {
        let mut host = table;
        let mut rest = path;
        let mut item = table;
        for (depth, key) in path.iter().enumerate() {
            let Some(child) = item.get(key) else {
                return self.add(host, format!("{} = {value}", dotted(rest)));
            };
            item = child;
            if self.opening(child).is_some() {
                host = child;
                rest = &path[depth + 1..];
            }
        }
        self.replace(item, value.into());
    }

    pub fn replace(&mut self, item: &Item, value: String) {
        self.rewrite(item.span(), value);
    }

    pub fn rewrite(&mut self, span: Range<usize>, text: String) {
        self.edits.push((span, text));
    }

    /// Makes a list of strings hold `new`, and leaves those that stay where they are.
    pub fn set_texts(&mut self, list: &Item, new: &[&str], spell: impl Fn(&str) -> String) {
        let spelt = |texts: &[&str]| texts.iter().map(|text| spell(text)).collect::<Vec<_>>();
        if !self.text[list.span()].contains('\n') {
            return self.edits.push((list.span(), format!("[{}]", spelt(new).join(", "))));
        }
        let mut rest = new;
        let mut is_last_kept = true;
        for item in list.as_list().into_iter().flatten() {
            is_last_kept = rest.first().copied() == item.as_text();
            match is_last_kept {
                true => rest = &rest[1..],
                false => self.remove(item),
            }
        }
        self.append(list, &spelt(rest), is_last_kept);
    }

    /// Adds tables to the list of them under `key`, in the style that it has.
    pub fn push_tables(&mut self, root: &Item, key: &str, tables: &[Vec<Assignment>]) {
        let lines = |table: &Vec<Assignment>| {
            table.iter().map(|(path, value)| format!("{} = {value}", dotted(path))).collect()
        };
        let tables = tables.iter().map(lines).collect::<Vec<Vec<_>>>();
        let list = root.get(key);
        let last = list.and_then(|list| list.as_list()?.last());
        if let Some(list) = list.filter(|_| last.is_none_or(|last| self.opening(last) == Some('{')))
        {
            let tables = tables.iter().map(|lines| format!("{{ {} }}", lines.join(", ")));
            return self.append(list, &tables.collect::<Vec<_>>(), true);
        }
        let at = last.map_or(self.text.len(), |last| self.line_end(whole_end(last)));
        for lines in tables {
            self.insert(at, format!("\n\n[[{key}]]\n{}", lines.join("\n")));
        }
    }

    pub fn finish(mut self) -> String {
        self.edits.sort_by_key(|(span, _)| (span.start, span.end));
        let mut text = String::new();
        let mut copied = 0;
        for (span, new) in &self.edits {
            text += &self.text[copied..span.start.max(copied)];
            text += new;
            copied = span.end.max(copied);
        }
        text + &self.text[copied..]
    }

    fn add(&mut self, host: &Item, entry: String) {
        let span = host.span();
        let last = self.last_entry(host);
        match (self.opening(host), last) {
            (Some('{'), Some((_, end))) => self.insert(end, format!(", {entry}")),
            (Some('{'), None) => {
                let comma = if self.filled.insert(span.start) { "" } else { "," };
                self.insert(span.start + 1, format!("{comma} {entry}"));
            }
            (None, None) => self.insert(0, entry + "\n"),
            (_, last) => {
                let (start, end) = last.unwrap_or((span.start, span.end));
                self.insert(self.line_end(end), format!("\n{}{entry}", self.indent(start)));
            }
        }
    }

    fn append(&mut self, list: &Item, items: &[String], is_last_kept: bool) {
        let last = list.as_list().and_then(|all| all.last());
        let close = list.span().end - 1;
        if items.is_empty() {
            return;
        }
        let Some(last) = last.map(Item::span) else { return self.insert(close, items.join(", ")) };
        let comma = self.comma_after(last.end);
        if comma.is_none() && is_last_kept {
            self.insert(last.end, ",".into());
        }
        let line_end = self.line_end(comma.unwrap_or(last.end));
        let indent = self.indent(last.start);
        match line_end < close {
            true => {
                items.iter().for_each(|item| self.insert(line_end, format!("\n{indent}{item},")))
            }
            false => self.insert(close, format!(" {}", items.join(", "))),
        }
    }

    /// Takes an item out of a list, with its line if nothing else is on that.
    fn remove(&mut self, item: &Item) {
        let span = item.span();
        let comma = self.comma_after(item.span().end);
        let start = self.line_start(span.start);
        let end = self.line_end(span.end);
        let is_alone = self.text[start..span.start].trim().is_empty()
            && ["", ","].contains(&self.text[span.end..end].trim());
        self.edits.push((if is_alone { start - 1..end } else { span }, String::new()));
        self.edits.extend(comma.map(|at| (at..at + 1, String::new())));
    }

    pub fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at..at, text));
    }

    /// `{` for an inline table, and `[` for one with a header. Others exist only in dotted keys.
    fn opening(&self, item: &Item) -> Option<char> {
        let first = self.text[item.span()].chars().next();
        first.filter(|first| item.as_table().is_some() && "{[".contains(*first))
    }

    /// The values written within a table's braces or under its header, each with its key's place.
    fn body<'i>(&self, table: &'i Item, found: &mut Vec<(usize, &'i Item)>) {
        for (_, item) in table.entries() {
            let first = item.as_list().and_then(|items| items.first()).unwrap_or(item);
            match self.opening(first) {
                Some('[') => {}
                None if item.as_table().is_some() => self.body(item, found),
                _ => found.push((item.key_origin.span().start, item)),
            }
        }
    }

    /// Where the last of those starts and ends.
    fn last_entry(&self, table: &Item) -> Option<(usize, usize)> {
        let mut found = Vec::new();
        self.body(table, &mut found);
        found.into_iter().map(|(key, item)| (key, item.span().end)).max()
    }

    fn comma_after(&self, mut at: usize) -> Option<usize> {
        loop {
            at = self.text.len() - self.text[at..].trim_start().len();
            match self.text[at..].chars().next()? {
                '#' => at = self.line_end(at),
                next => return (next == ',').then_some(at),
            }
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }

    fn indent(&self, at: usize) -> &'a str {
        let line = &self.text[self.line_start(at)..at];
        &line[..line.len() - line.trim_start().len()]
    }
}

fn dotted(path: &[impl AsRef<str>]) -> String {
    path.iter().map(|key| key.as_ref().to_toml_key()).collect::<Vec<_>>().join(".")
}

/// Where the last of a table's values ends, those under headers of their own included.
fn whole_end(item: &Item) -> usize {
    item.children().map(whole_end).fold(item.span().end, usize::max)
}
