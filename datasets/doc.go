// Package datasets supplies a benchmark's host driver with data.
//
// To generate data, give Fill a function of a Seed. To read a Folder's files, use OpenText or OpenBinary, whose errors
// name the file, so that the host driver can return them as they are.
package datasets
