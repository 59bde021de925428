//! The hook that `init` records outlives the folder of the version that recorded it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::support::output::{Output, assert_has};
use crate::support::sandbox::{LOCAL_SETTINGS, Sandbox};

const PROGRAMS: [&str; 2] = ["memkit", "memkit-recall"];

/// Runs `memkit` with only `on_path` added to the system's folders.
fn run(sandbox: &Sandbox, memkit: &Path, on_path: &Path, arguments: &str) -> Output {
    let mut command = sandbox.command(memkit.to_str().unwrap());
    command.env("PATH", format!("{}:/usr/bin:/bin", on_path.display())).args(arguments.split(' '));
    Output::of(command, "")
}

fn recorded(sandbox: &Sandbox) -> PathBuf {
    let settings = sandbox.read_json(LOCAL_SETTINGS);
    settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"].as_str().unwrap().into()
}

fn link(version: &Path, links: &Path) {
    _ = fs::remove_dir_all(links);
    fs::create_dir_all(links).unwrap();
    for program in PROGRAMS {
        symlink(version.join(program), links.join(program)).unwrap();
    }
}

#[test]
fn the_link_is_recorded_and_not_the_version_behind_it() {
    for is_on_path in [true, false] {
        let sandbox = Sandbox::empty();
        let (old, links) = (sandbox.install_in("store/abc/bin"), sandbox.home.join("profile/bin"));
        link(&old, &links);
        let (memkit, on_path) = if is_on_path {
            (PathBuf::from("memkit"), links.as_path())
        } else {
            (links.join("memkit"), Path::new("/nowhere"))
        };
        run(&sandbox, &memkit, on_path, "init").ok();
        assert_eq!(recorded(&sandbox), links.join("memkit-recall"));

        link(&sandbox.install_in("store/def/bin"), &links);
        fs::remove_dir_all(old).unwrap();
        run(&sandbox, &memkit, on_path, "doctor").ok();
    }
}

#[test]
fn programs_in_a_passing_folder_are_copied() {
    for folder in [
        "Cellar/memkit/0.2.0/bin",
        ".npm/_npx/5f2a/node_modules/@memkit/linux-x64/bin",
        ".nvm/versions/node/v24.1.0/lib/node_modules/@memkit/linux-x64/bin",
    ] {
        let sandbox = Sandbox::empty();
        let (passing, copies) = (sandbox.install_in(folder), sandbox.own("bin"));
        let init = |arguments| run(&sandbox, &passing.join("memkit"), &copies, arguments).ok();
        init("init --dry-run");
        assert!(!copies.exists());

        init("init");
        assert_eq!(recorded(&sandbox), copies.join("memkit-recall"), "{folder}");
        fs::remove_dir_all(&passing).unwrap();
        assert_has(&run(&sandbox, Path::new("memkit"), &copies, "init").ok(), "Nothing to change");
    }
}

#[test]
fn npms_global_folder_lasts_and_npxs_path_does_not() {
    let sandbox = Sandbox::empty();
    let global = sandbox.install_in("lib/node_modules/memkit/node_modules/@memkit/linux-x64/bin");
    run(&sandbox, &global.join("memkit"), &global, "init").ok();
    assert_eq!(recorded(&sandbox), global.join("memkit-recall"));

    let npx = sandbox.install_in(".npm/_npx/5f2a/node_modules/.bin");
    let advice = format!("add {} to the PATH", sandbox.own("bin").display());
    assert_has(&run(&sandbox, &npx.join("memkit"), &npx, "init").err, &advice);
}
