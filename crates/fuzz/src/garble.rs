//! Damages a text a token at a time, which gets further into a parser than damage to its bytes.

/// Numbers at the edges of every width, and text that no lexer expects.
const AWKWARD: &str = "0 1 3 31 32 33 64 255 65536 16777215 2147483647 2147483648 4294967295 4294967296 \
    1099511627776 9223372036854775807 0x8000000000000000 18446744073709551616 1e999 0f7fc00000 1.5 _ é \0 \" \\ - !";

/// Bytes, read as a series of decisions. Once they run out, each decision is the first of its choices.
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn below(&mut self, count: usize) -> usize {
        let (bytes, rest) = self.0.split_at(self.0.len().min(if count > 256 { 2 } else { 1 }));
        self.0 = rest;
        bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)) % count.max(1)
    }

    pub fn among<T: Copy + Default>(&mut self, all: &[T]) -> T {
        all.get(self.below(all.len())).copied().unwrap_or_default()
    }
}

/// Words, each with any `.` or `%` in front of it, and single other bytes.
pub fn tokens(text: &[u8]) -> Vec<&[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.chunk_by(|before, after| (in_word(before) || b".%".contains(before)) && in_word(after)).collect()
}

/// Makes edits for as long as there are choices. New tokens come from `vocabulary`.
pub fn garble(text: &[u8], vocabulary: &[&[u8]], choices: &mut Choices) -> Vec<u8> {
    let (mut tokens, awkward) = (tokens(text), AWKWARD.split(' ').map(str::as_bytes).collect::<Vec<_>>());
    let kind = |token: &[u8]| token.first().map(|&it| if it.is_ascii_alphanumeric() { it >> 6 } else { it });
    while !choices.0.is_empty() {
        let solid: Vec<usize> = (0..tokens.len()).filter(|&at| tokens[at] != b" ").collect();
        let at = choices.among(&solid);
        let Some(&old) = tokens.get(at) else { break };
        let alike = || vocabulary.iter().copied().filter(|it| kind(it) == kind(old)).collect::<Vec<_>>();
        match choices.below(8) {
            0 => _ = tokens.remove(at),
            1 => tokens.insert(at, choices.among(&alike())),
            2 => tokens[at] = choices.among(&awkward),
            3 => tokens[at] = choices.among(vocabulary),
            4 => {
                let stretch = at..tokens.len().min(at + 1 + choices.below(12));
                let copies = tokens[stretch.clone()].repeat(choices.among(&[0, 0, 2, 3, 300]));
                tokens.splice(stretch, copies);
                tokens.truncate(20_000);
            }
            _ => tokens[at] = choices.among(&alike()),
        }
    }
    tokens.concat()
}

/// Each token of the texts, once.
pub fn vocabulary<'a>(texts: impl IntoIterator<Item = &'a [u8]>) -> Vec<&'a [u8]> {
    let mut all: Vec<_> = texts.into_iter().flat_map(tokens).collect();
    all.sort_unstable();
    all.dedup();
    all
}
