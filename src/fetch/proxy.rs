//! Chooses a URL's proxy from the environment, as curl does.

use hyper_util::client::proxy::matcher::Matcher;
use ureq::Proxy;
use ureq::http::Uri;

use crate::base::InputError;

/// `variable` looks into the environment.
pub fn proxy_for(
    url: &Uri,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, InputError> {
    let first_set = |names: &[&'static str]| {
        names.iter().find_map(|&name| Some((name, variable(name).filter(|it| !it.is_empty())?)))
    };
    // curl passes over HTTP_PROXY, which a request to a CGI program can set.
    let chosen = first_set(match url.scheme_str() {
        Some("https") => &["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"],
        _ => &["http_proxy", "all_proxy", "ALL_PROXY"],
    });
    let (_, exempt) = first_set(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    // ureq's own list knows neither subdomains nor networks.
    let is_proxied =
        Matcher::builder().all("any").no(exempt).build_lossy().intercept(url).is_some();
    let parse = |(name, value): (_, String)| {
        // The value is not quoted, since it may hold a password.
        Proxy::new(&value).map_err(|_| {
            InputError::new(
                format_args!("{name} is not a proxy's URL"),
                "write one such as http://proxy.example.edu:3128, or unset it",
            )
        })
    };
    chosen.filter(|_| is_proxied).map(parse).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variables_mean_what_they_mean_to_curl() {
        for (url, environment, expected) in [
            ("http://j.edu", "https_proxy=s:1 HTTP_PROXY=p:1", None),
            ("https://j.edu", "http_proxy=p:1", None),
            ("http://j.edu", "ALL_PROXY=a:1 http_proxy=p:1 https_proxy=s:1", Some("p")),
            ("https://j.edu", "all_proxy=a:1 HTTPS_PROXY=big:1 https_proxy=s:1", Some("s")),
            ("https://j.edu", "https_proxy= ALL_PROXY=socks5h://a:1", Some("a")),
            ("http://www.j.edu", "all_proxy=a:1 no_proxy=x.org,J.edu", None),
            ("http://dj.edu", "all_proxy=a:1 no_proxy=j.edu NO_PROXY=*", Some("a")),
            ("http://10.1.2.3:8080", "all_proxy=a:1 NO_PROXY=10.0.0.0/8", None),
            ("http://[::1]", "all_proxy=broken://a no_proxy=*", None),
        ] {
            let variable = |name: &str| {
                let mut pairs = environment.split(' ').filter_map(|pair| pair.split_once('='));
                pairs.find(|pair| pair.0 == name).map(|pair| pair.1.to_owned())
            };
            let proxy = proxy_for(&Uri::from_static(url), variable).unwrap();
            assert_eq!(proxy.as_ref().map(Proxy::host), expected, "{url} {environment}");
        }
    }
}
