//! Writes JSON straight into a reply. Keys and punctuation are literals, so that nothing is spent
//! on escaping them: the rank queries are mostly keys.

pub struct Json(Vec<u8>);

impl Json {
    pub fn new() -> Self {
        Self(Vec::with_capacity(4096))
    }

    /// Takes text that is JSON already.
    #[inline(always)]
    pub fn raw(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.raw(itoa::Buffer::new().format(number))
    }

    pub fn optional(&mut self, number: Option<impl itoa::Integer>) -> &mut Self {
        match number {
            Some(number) => self.number(number),
            None => self.raw("null"),
        }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        serde_json::to_writer(&mut self.0, text).expect("a vector takes any text");
        self
    }

    pub fn array<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        self.raw("[");
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.raw(",");
            }
            write(self, item);
        }
        self.raw("]")
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item: itoa::Integer>) -> &mut Self {
        self.array(numbers, |out, number| _ = out.number(number))
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}
