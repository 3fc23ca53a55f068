# shellcheck shell=bash
# Finds or installs Firefox and WebKit with their drivers, for scripts/test. Chromium is in common.sh.

GECKODRIVER_VERSION=0.37.1

have_firefox() {
    have firefox || have firefox-esr || [ -d /Applications/Firefox.app ]
}

need_firefox() {
    have_firefox || system_install apt-get:firefox-esr dnf:firefox pacman:firefox "brew:--cask firefox" ||
        die "Install Firefox, then try again."
    local check=(at_least geckodriver "$GECKODRIVER_VERSION")
    available geckodriver "${check[@]}" && return
    conda_install geckodriver "geckodriver>=$GECKODRIVER_VERSION" && available geckodriver "${check[@]}" && return
    cargo_install geckodriver geckodriver --version "$GECKODRIVER_VERSION" --debug
    available geckodriver "${check[@]}" || die "geckodriver was installed but does not run."
}

have_webkit() {
    have WebKitWebDriver && have Xvfb
}

need_webkit() {
    have_webkit && return
    system_install "apt-get:webkit2gtk-driver xvfb" "dnf:webkitgtk6.0 xorg-x11-server-Xvfb" \
        "pacman:webkitgtk-6.0 xorg-server-xvfb" && have_webkit && return
    die "Install WebKitGTK's WebKitWebDriver and Xvfb, then try again."
}

# Lists them in BROWSERS. WebKitGTK runs only on Linux.
need_all_browsers() {
    need_browser
    need_firefox
    BROWSERS=(chromium firefox)
    if [ "$(uname)" = Linux ]; then
        need_webkit
        BROWSERS+=(webkit)
    else
        say "WebKit is tested only on Linux"
    fi
}
