//! Which addresses a name may resolve to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// The addresses that an allowed origin may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// This machine only.
    Loopback,
    /// The public internet only, so that a name cannot be rebound to something nearby.
    Public,
    /// Wherever the operator's own server is, short of link-local addresses, where clouds keep
    /// their credentials.
    Private,
}

impl Reach {
    /// Whether a connection to `address` is allowed.
    pub fn admits(self, address: IpAddr) -> bool {
        match (self, address.to_canonical()) {
            (Self::Loopback, address) => address.is_loopback(),
            (Self::Public, IpAddr::V4(address)) => is_public_v4(address),
            (Self::Public, IpAddr::V6(address)) => is_public_v6(address),
            (Self::Private, IpAddr::V4(address)) => !address.is_link_local(),
            (Self::Private, IpAddr::V6(address)) => !address.is_unicast_link_local(),
        }
    }
}

/// Follows IANA's special-purpose registry; the standard library's `is_global` is unstable.
fn is_public_v4(address: Ipv4Addr) -> bool {
    let reserved = matches!(
        address.octets(),
        [0 | 224.., ..]
            | [100, 64..=127, ..]
            | [192, 0, 0, _]
            | [192, 88, 99, _]
            | [198, 18..=19, ..]
    );
    !(reserved
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64 carries an IPv4 address in its last 32 bits.
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => {
            is_public_v4(Ipv4Addr::from_bits(address.to_bits() as u32))
        }
        // Protocol assignments with Teredo, documentation, and 6to4.
        [0x2001, ..0x200 | 0xdb8, ..] | [0x3fff, ..0x1000, ..] | [0x2002, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}
