//! Installing, checking, upgrading and removing memkit, in each mode.

mod doctor;
mod doctor_on_learning;
pub(crate) mod init;
mod local;
#[cfg(unix)]
mod plugin;
mod sandbox;
mod skills;
mod team;
mod uninstall;
#[cfg(unix)]
mod upgrades;
