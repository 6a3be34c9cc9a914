// Package datasets supplies a benchmark's driver with data.
//
// To generate data, give Fill a function of a Seed. To read a Folder's files, use OpenText or
// OpenBinary, whose errors name the file and are fit for the driver to return as they are.
package datasets
