/** The public package registries, from which any program in a sandbox may download. */
export const PUBLIC_REGISTRIES = `registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com npm.jsr.io jsr.io nodejs.org
  pypi.org files.pythonhosted.org conda.anaconda.org repo.anaconda.com
  index.crates.io static.crates.io static.rust-lang.org proxy.golang.org sum.golang.org
  repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org services.gradle.org
  rubygems.org index.rubygems.org api.nuget.org repo.packagist.org repo.hex.pm pub.dev`.split(/\s+/)
