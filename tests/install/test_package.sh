# The Debian package, unpacked outside the tree, runs the main job and names what it needs.
source "$SURF_SOURCE/tests/support/shell.sh"
command -v dpkg-shlibdeps >/dev/null || exit 77
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cpack --config "$SURF_BUILD/CPackConfig.cmake" -B "$outside" >/dev/null
cd "$outside"
[[ $(dpkg-deb --field libsurf_*.deb Depends) == *liblapacke* ]]
dpkg-deb --extract libsurf_*.deb root
root/usr/bin/rbf-fit "$examples/projectile.csv" --effort quick -o m.surf >/dev/null
root/usr/bin/rbf-predict m.surf "$examples/projectile.csv" --score --json | holds '.r2 > 0.99'
