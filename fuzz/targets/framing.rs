#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    lsp::count_messages(bytes);
    mcp::serve_without_answers(bytes);
});
