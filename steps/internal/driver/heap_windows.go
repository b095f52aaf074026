package driver

// trimCHeap has nothing to do, since Windows frees a large block's pages with it.
func trimCHeap() {}
