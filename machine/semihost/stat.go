package semihost

import "io/fs"

// The fields of Linux's struct statx, by offset.
const (
	statxMask      = 0
	statxBlockSize = 4
	statxLinks     = 16
	statxMode      = 28
	statxFileSize  = 40
	statxBlocks    = 48
	statxTimes     = 64 // of access, birth, change and modification
	statxTimesEnd  = 128
	statxSize      = 256
)

const (
	atEmptyPath     = 0x1000
	statxBasicStats = 0x7ff
	sectorSize      = 512

	modeStream = 0o010600
	modeFolder = 0o040755
	modeFile   = 0o100644
)

// stat tells only a file's kind and size: all else would differ between hosts.
func (p *Process) stat(path pathArg, flags, address uint64) int64 {
	info, failure := p.lookUp(path, flags)
	if failure != 0 {
		return failure
	}
	mode, size := uint16(modeStream), uint64(0)
	if info != nil && info.IsDir() {
		mode = modeFolder
	} else if info != nil && info.Mode().IsRegular() {
		mode, size = modeFile, uint64(info.Size())
	}
	record, order := make([]byte, statxSize), p.memory.ByteOrder()
	order.PutUint32(record[statxMask:], statxBasicStats)
	order.PutUint32(record[statxBlockSize:], pageSize)
	order.PutUint32(record[statxLinks:], 1)
	order.PutUint16(record[statxMode:], mode)
	order.PutUint64(record[statxFileSize:], size)
	order.PutUint64(record[statxBlocks:], (size+sectorSize-1)/sectorSize)
	for offset := statxTimes; offset < statxTimesEnd; offset += timespecSize {
		order.PutUint64(record[offset:], uint64(epoch.Seconds()))
	}
	return p.store(address, record)
}

// lookUp finds a path or, for an empty one, a descriptor. A standard stream has no info.
func (p *Process) lookUp(path pathArg, flags uint64) (info fs.FileInfo, failure int64) {
	if _, empty := p.memory.Text(path.address, 1); !empty || flags&atEmptyPath == 0 {
		failure = p.withPath(path, func(name string) (err error) {
			info, err = p.host.files.Stat(name)
			return err
		})
		return info, failure
	}
	file, failure := p.seekable(path.folder)
	if failure == errIllegalSeek {
		return nil, 0
	} else if failure != 0 {
		return nil, failure
	}
	info, err := file.Stat()
	return info, guestError(err)
}
