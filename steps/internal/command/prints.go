package command

// Prints is what one launch must print.
type Prints struct {
	Text string
	// AnyOrder is set if several work-items print, so that their lines have no order.
	AnyOrder bool
	// Op is the launch.
	Op *Op
}

// IsDue is false for nil, and if a failed event may have kept the launch from running.
func (p *Prints) IsDue() bool { return p != nil && p.Op.Fate == Completes }

type (
	// StartPrinting comes before a launch whose output is checked.
	StartPrinting struct{}
	// EndPrinting follows a launch that may print, once that is complete. If Want is set,
	// it must match what has been printed since StartPrinting.
	EndPrinting struct{ Want *Prints }
)

func (StartPrinting) action() {}
func (EndPrinting) action()   {}
