package semihost

import (
	"errors"
	"syscall"
)

// Linux's error numbers, negated as a call returns them.
const (
	errPermission   = -1
	errNoEntry      = -2
	errNoProcess    = -3
	errIO           = -5
	errBadFile      = -9
	errAccess       = -13
	errFault        = -14
	errExists       = -17
	errNotFolder    = -20
	errIsFolder     = -21
	errInvalid      = -22
	errTooManyFiles = -24
	errFileTooLarge = -27
	errNoSpace      = -28
	errIllegalSeek  = -29
	errReadOnly     = -30
	errRange        = -34
	errNameTooLong  = -36
	errNoSystemCall = -38
	errNotEmpty     = -39
	errLoop         = -40
)

// guestError gives Linux's number for a host's error, and 0 for nil. An error
// that has no number comes from the root, which refuses a path.
func guestError(err error) int64 {
	if err == nil {
		return 0
	}
	number, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return errAccess
	}
	known := map[syscall.Errno]int64{
		syscall.EPERM: errPermission, syscall.ENOENT: errNoEntry, syscall.EBADF: errBadFile,
		syscall.EACCES: errAccess, syscall.EEXIST: errExists, syscall.ENOTDIR: errNotFolder,
		syscall.EISDIR: errIsFolder, syscall.EINVAL: errInvalid, syscall.EMFILE: errTooManyFiles,
		syscall.EFBIG: errFileTooLarge, syscall.ENOSPC: errNoSpace, syscall.EROFS: errReadOnly,
		syscall.ENAMETOOLONG: errNameTooLong, syscall.ENOTEMPTY: errNotEmpty, syscall.ELOOP: errLoop,
	}
	if guest, ok := known[number]; ok {
		return guest
	}
	return errIO
}
