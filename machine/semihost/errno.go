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
	errInterrupted  = -4
	errIO           = -5
	errBadFile      = -9
	errNoChild      = -10
	errAgain        = -11
	errNoMemory     = -12
	errAccess       = -13
	errFault        = -14
	errExists       = -17
	errCrossDevice  = -18
	errNoDevice     = -19
	errNotFolder    = -20
	errIsFolder     = -21
	errInvalid      = -22
	errTooManyFiles = -24
	errNotTerminal  = -25
	errFileTooLarge = -27
	errNoSpace      = -28
	errIllegalSeek  = -29
	errReadOnly     = -30
	errBrokenPipe   = -32
	errRange        = -34
	errDeadlock     = -35
	errNameTooLong  = -36
	errNoLocks      = -37
	errNoSystemCall = -38
	errNotEmpty     = -39
	errLoop         = -40
	errOverflow     = -75
	errUnsupported  = -95
	errTimedOut     = -110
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
		syscall.ENOMEM: errNoMemory, syscall.EAGAIN: errAgain, syscall.EPIPE: errBrokenPipe, syscall.EXDEV: errCrossDevice,
	}
	if guest, ok := known[number]; ok {
		return guest
	}
	return errIO
}

// orError returns value, unless there is an error.
func orError(value int64, err error) int64 {
	if err != nil {
		return guestError(err)
	}
	return value
}
