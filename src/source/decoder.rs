//! Decodes bytes a piece at a time, and guesses their encoding.
//!
//! The tables of the older encodings would be an eighth of the playground's download. So there the
//! browser decodes, and text that is not Unicode is taken to be Western.

pub use platform::{Decoder, likeliest};

#[cfg(not(all(feature = "web", target_family = "wasm")))]
mod platform {
    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
    use encoding_rs::Encoding;

    pub fn likeliest(bytes: &[u8]) -> &'static Encoding {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // Without a Western hint, the `£5` of a short text is read as `Ł5`.
        detector.guess(Some(b"uk"), Utf8Detection::Allow)
    }

    /// It treats a byte-order mark as any other character.
    pub struct Decoder(encoding_rs::Decoder);

    impl Decoder {
        pub fn new(encoding: &'static Encoding) -> Decoder {
            Decoder(encoding.new_decoder_without_bom_handling())
        }

        pub fn decode(&mut self, bytes: &[u8], is_last: bool) -> String {
            let room = self.0.max_utf8_buffer_length(bytes.len()).unwrap_or(0);
            let mut text = String::with_capacity(room);
            _ = self.0.decode_to_string(bytes, &mut text, is_last);
            text
        }
    }
}

#[cfg(all(feature = "web", target_family = "wasm"))]
mod platform {
    use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(inline_js = "
        export const start = (name) => new TextDecoder(name, { ignoreBOM: true });
        export const feed = (decoder, bytes, stream) => decoder.decode(bytes, { stream });
    ")]
    extern "C" {
        fn start(name: &str) -> JsValue;
        fn feed(decoder: &JsValue, bytes: &[u8], has_more: bool) -> String;
    }

    pub fn likeliest(bytes: &[u8]) -> &'static Encoding {
        if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }
    }

    pub struct Decoder(JsValue);

    impl Decoder {
        pub fn new(encoding: &'static Encoding) -> Decoder {
            Decoder(start(encoding.name()))
        }

        pub fn decode(&mut self, bytes: &[u8], is_last: bool) -> String {
            feed(&self.0, bytes, !is_last)
        }
    }
}
