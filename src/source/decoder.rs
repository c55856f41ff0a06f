//! Decodes bytes a piece at a time, and guesses their encoding.
//!
//! The tables of the older encodings would be an eighth of the playground's download. So there the
//! browser decodes, and text that is not Unicode is taken to be Western.

pub use platform::{Decoder, likeliest};

#[cfg(not(target_family = "wasm"))]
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

#[cfg(target_family = "wasm")]
mod platform {
    use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
    use web_sys::{TextDecodeOptions, TextDecoder, TextDecoderOptions};

    pub fn likeliest(bytes: &[u8]) -> &'static Encoding {
        if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }
    }

    pub struct Decoder(TextDecoder);

    impl Decoder {
        pub fn new(encoding: &'static Encoding) -> Decoder {
            let options = TextDecoderOptions::new();
            options.set_ignore_bom(true);
            let decoder = TextDecoder::new_with_label_and_options(encoding.name(), &options);
            Decoder(decoder.expect("browsers know the standard's encodings"))
        }

        pub fn decode(&mut self, bytes: &[u8], is_last: bool) -> String {
            let options = TextDecodeOptions::new();
            options.set_stream(!is_last);
            let text = self.0.decode_with_u8_array_and_options(bytes, &options);
            text.expect("bad bytes are replaced")
        }
    }
}
