//! The arguments of `explore`.


use serde::{Deserialize, Deserializer, Serialize, Serializer};


/// Part of a text that needs no quotes in a shell, and is one string everywhere else.
#[derive(Clone)]
pub(crate) struct Word(String);

impl Word {
    fn join(words: &[Word]) -> String {
        words.iter().map(|word| word.0.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn serialize_all<S: Serializer>(words: &[Word], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&Word::join(words))
    }

    fn deserialize_all<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Word>, D::Error> {
        Ok(vec![Word(String::deserialize(deserializer)?)])
    }
}

impl From<String> for Word {
    fn from(text: String) -> Word {
        Word(text)
    }
}
