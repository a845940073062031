#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hir_lite::index::count_stored_postings(bytes);
});
