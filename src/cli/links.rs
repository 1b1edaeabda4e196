//! Tells the coach where a practice is, and where the teams' pages are.

use std::io::{self, Write};
use std::net::SocketAddr;

use crate::base::text::isolated;
use crate::cli::output;
use crate::fetch::server::local;
use crate::service::Created;
use crate::web;

/// `is_serving` is whether this process is the server.
pub fn print(listening: SocketAddr, base: &str, created: &Created, is_serving: bool) {
    if created.resumed {
        output::note("this contest has a practice already, which goes on; --new makes another");
    }
    output::note(&created.summary);
    created.notes.iter().for_each(output::advise);
    created.warnings.iter().for_each(output::note);
    let (others, address) = (addresses_for_others(listening), best_address(listening));
    if listening.ip().is_loopback() && !base.is_empty() {
        output::note(format_args!(
            "for other devices, put the proxy's address in place of http://{address}"
        ));
    } else if listening.ip().is_loopback() {
        let again = if is_serving { "run this again" } else { "restart the server" };
        output::note(format_args!(
            "only this machine can open the links; for other devices, {again} with --listen 0.0.0.0:{}",
            listening.port()
        ));
    } else {
        output::note(
            "anyone on this network can open the room's page, and the coach's key travels unencrypted",
        );
    }
    if others.len() > 1 {
        let rest: Vec<_> = others[1..].iter().map(SocketAddr::to_string).collect();
        output::note(format_args!(
            "if other devices cannot reach {address}, try {}",
            rest.join(" or ")
        ));
    }
    let [room, coach] = web::paths_of(base, created);
    let mut links =
        format!("For the room:  http://{address}{room}\nFor you alone: http://{address}{coach}\n");
    for (name, key) in &created.teams {
        links +=
            &format!("For {}: http://{address}{}\n", isolated(name), web::home_path(base, key));
    }
    if let Some(key) = &created.club {
        links += &format!("Your season:   http://{address}{base}/season/coach#{key}\n");
    }
    // The practice does not depend on anyone reading this.
    let _ = io::stdout().write_all(links.as_bytes());
    if is_serving {
        output::note("Ctrl-C stops the server, and loses nothing");
    }
}

pub fn best_address(listening: SocketAddr) -> SocketAddr {
    addresses_for_others(listening).first().copied().unwrap_or(local(listening))
}

/// This machine's addresses, if it listens on all of them.
fn addresses_for_others(listening: SocketAddr) -> Vec<SocketAddr> {
    let mut interfaces = match listening.ip().is_unspecified() {
        true => if_addrs::get_if_addrs().unwrap_or_default(),
        false => Vec::new(),
    };
    interfaces.retain(|it| {
        !it.is_loopback() && !it.is_link_local() && it.ip().is_ipv4() == listening.is_ipv4()
    });
    interfaces.sort_by_key(|it| !it.is_oper_up());
    interfaces.iter().map(|it| SocketAddr::new(it.ip(), listening.port())).collect()
}
