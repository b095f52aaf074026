package check

import "bytes"

// ContradictsModel reports whether the wanted bytes differ from any that the shadow knows, by more than OpenCL allows.
func (w Want) ContradictsModel() bool {
	const chunkSize = 64 << 10
	size := w.Content.Size()
	wantedScratch := make([]byte, min(size, chunkSize))
	knownScratch := make([]byte, min(size, chunkSize))
	for offset := int64(0); offset < size; offset += chunkSize {
		wanted := wantedScratch[:min(size-offset, chunkSize)]
		known := knownScratch[:len(wanted)]
		w.Content.Fill(wanted, offset)
		copy(known, wanted) // Fill leaves these where the shadow knows nothing
		w.Modelled.Fill(known, offset)
		w.Modelled.AcceptAllowed(known, wanted, offset)
		if !bytes.Equal(known, wanted) {
			return true
		}
	}
	return false
}
