# The .deb and the .rpm. scripts/release sets the variables, and runs nFPM in the folder of one platform's archive.
name: clsuite
arch: ${GOARCH}
version: ${PACKAGE_VERSION}
version_schema: none
section: devel
maintainer: The clsuite authors
license: MIT
description: |
  OpenCL benchmark suite that checks every answer
  The command suite runs, checks and times OpenCL kernels, and compares results
  between devices, runtimes and versions.
umask: 0o022
# The default would publish the name of the machine.
rpm: {buildhost: localhost}
contents:
  - {src: suite, dst: /usr/bin/suite}
  - {src: ../manual/man1/*.gz, dst: /usr/share/man/man1/}
  - {src: ../manual/suite.bash, dst: /usr/share/bash-completion/completions/suite}
  - {src: ../manual/suite.fish, dst: /usr/share/fish/vendor_completions.d/suite.fish}
  - {src: ../manual/suite.zsh, dst: /usr/share/zsh/vendor-completions/_suite, packager: deb}
  - {src: ../manual/suite.zsh, dst: /usr/share/zsh/site-functions/_suite, packager: rpm}
  - {dst: /usr/share/doc/clsuite, type: dir}
  - {src: ./*.md, dst: /usr/share/doc/clsuite/}
  - {src: docs, dst: /usr/share/doc/clsuite/docs, type: tree}
  - {src: LICENSE, dst: /usr/share/doc/clsuite/LICENSE, packager: deb}
  - {src: LICENSE, dst: /usr/share/doc/clsuite/copyright, packager: deb}
  - {src: THIRD-PARTY-LICENSES, dst: /usr/share/doc/clsuite/THIRD-PARTY-LICENSES, packager: deb}
  - {src: LICENSE, dst: /usr/share/doc/clsuite/LICENSE, type: license, packager: rpm}
  - {src: THIRD-PARTY-LICENSES, dst: /usr/share/doc/clsuite/THIRD-PARTY-LICENSES, type: license, packager: rpm}
# Reports need no OpenCL. No OpenCL driver is installed unasked, since it would join every program's list of devices.
overrides:
  deb:
    depends: [libc6]
    recommends: [ocl-icd-libopencl1 | libopencl1]
    suggests: [pocl-opencl-icd | opencl-icd, oclgrind]
  rpm:
    depends: [glibc]
    recommends: [libOpenCL.so.1()(64bit)]
    suggests: [pocl]
