//! Finds what a misspelt word was meant to be.

/// A longer list of choices would bury the message.
const MOST_LISTED: usize = 30;

/// The choice that `word` is a slip for, if any is close. The earliest wins a tie.
#[cfg(feature = "files")]
fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let slips = |choice: &str| {
        let choice = choice.to_lowercase();
        let allowed = word.len().max(choice.len()).div_ceil(3);
        let edits = strsim::osa_distance(&word, &choice);
        let (short, long) =
            if word.len() < choice.len() { (&word, &choice) } else { (&choice, &word) };
        let abridged = short.len() >= 3 && long.contains(short.as_str());
        ((edits <= allowed && edits < long.len()) || abridged).then_some(edits)
    };
    let close = choices.into_iter().filter_map(|choice| Some((slips(choice)?, choice)));
    close.min_by_key(|&(edits, _)| edits).map(|(_, choice)| choice)
}

/// The rasterizer alone reads no text that people typed, and is spared the crate.
#[cfg(not(feature = "files"))]
fn nearest<'a>(_: &str, _: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    None
}

/// The cure for an unknown `word`, if it is a slip for one of the choices.
pub fn guess<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(word, choices).map(|choice| format!("did you mean `{choice}`?"))
}

/// The cure for an unknown `word`: the nearest choice, or else all of them.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    match guess(word, choices.iter().copied()) {
        Some(guess) => guess,
        None if choices.is_empty() => "none is declared".into(),
        None => format!("use {}", listed(&choices)),
    }
}

/// "`a`, `b` or `c`".
pub fn listed(words: &[&str]) -> String {
    let mut shown: Vec<_> =
        words.iter().take(MOST_LISTED).map(|word| format!("`{word}`")).collect();
    if words.len() > MOST_LISTED {
        shown.push(format!("one of {} more", words.len() - MOST_LISTED));
    }
    let last = shown.pop().unwrap_or_default();
    if shown.is_empty() { last } else { format!("{} or {last}", shown.join(", ")) }
}
