//! Who has which number key. A key moves only to an effect that asks for it and finds it free.

use super::entry::Entry;

/// In the order of the number row.
const KEYS: [u8; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0];

/// `entries` come in name order, which settles ties.
pub(super) fn assign<'a>(entries: impl Iterator<Item = &'a mut Entry>) {
    let mut entries: Vec<&mut Entry> = entries.filter(|entry| !entry.moved_away).collect();
    // A key that was given out only because its owner could not be read goes back.
    let repaired = entries
        .iter_mut()
        .filter_map(|entry| entry.claimed_key().filter(|_| std::mem::take(&mut entry.is_repaired)));
    let reclaimed: Vec<u8> = repaired.collect();
    for entry in entries.iter_mut().filter(|entry| entry.key != entry.claimed_key()) {
        entry.key.take_if(|key| reclaimed.contains(key));
    }

    let mut is_taken = [false; 10];
    // Those that want another key let go of theirs first, so that two files can swap.
    let mut seekers: Vec<(&mut Entry, Option<u8>)> = Vec::new();
    for entry in entries {
        match entry.key {
            Some(key) if entry.claimed_key().is_none_or(|claim| claim == key) => {
                is_taken[usize::from(key)] = true;
            }
            _ => {
                let held = entry.key.take();
                seekers.push((entry, held));
            }
        }
    }

    let mut offer = |entry: &mut Entry, key: Option<u8>| {
        if let Some(key) = key.filter(|&key| entry.key.is_none() && !is_taken[usize::from(key)]) {
            (entry.key, is_taken[usize::from(key)]) = (Some(key), true);
        }
    };
    seekers.iter_mut().for_each(|(entry, _)| offer(entry, entry.claimed_key()));
    seekers.iter_mut().for_each(|(entry, held)| offer(entry, *held));
    for (entry, _) in &mut seekers {
        // A key that falls free later is left alone, as its file may well come back.
        if !entry.is_passed_over {
            KEYS.into_iter().for_each(|key| offer(entry, Some(key)));
        }
        entry.is_passed_over = entry.key.is_none();
    }
}
