//! The rules for secrets.
#![no_main]

use memkit_core::secrets;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let found = secrets::find(&text);
    assert!(found.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
    secrets::mask_file(&text);

    // Nothing on the lines above a token can hide it.
    let token = format!("ghp_{}", "a1B2c3D4e".repeat(4));
    assert!(!secrets::mask(&format!("{text}\n.\n{token}")).ends_with(&token));
});
