//! Who is working, and the seeds that follow from it. A change here would change every student's data.

/// The same for any case and spacing, and for a pair in either order.
pub fn key(typed: &str) -> String {
    // Through capitals, so that `ß` is `ss` and a final `ς` is `σ`.
    let lower: String = typed.to_uppercase().chars().flat_map(char::to_lowercase).collect();
    let words = lower.split_whitespace().map(|word| if word == "and" { "&" } else { word });
    let joined: String = words.collect();
    let people: std::collections::BTreeSet<&str> =
        joined.split(['&', '+', ',', ';']).filter(|name| !name.is_empty()).collect();
    Vec::from_iter(people).join("&")
}

/// The 64-bit FNV-1a hash of the parts, with the byte 255 after each. No text holds that byte.
pub fn hash(parts: &[&str]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0xff]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
