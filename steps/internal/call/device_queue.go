package call

// QueueProperties points to a list of cl_queue_properties that holds only these flags.
type QueueProperties struct{ Flags Constant }

func (QueueProperties) arg() {}

// Words is the list as it lies in memory.
func (p QueueProperties) Words() [3]int64 {
	const queueProperties = 0x1093
	return [3]int64{queueProperties, int64(p.Flags.Value), 0}
}

// deviceQueueCall creates a device's default device-side queue, which has the given flags too.
func deviceQueueCall(device Device, flags []Constant) Call {
	flags = append(flags, Constant{"CL_QUEUE_ON_DEVICE", 4}, Constant{"CL_QUEUE_ON_DEVICE_DEFAULT", 8})
	return Call{Function: "clCreateCommandQueueWithProperties", Args: []Arg{Context{}, device, QueueProperties{mask(flags)}, Status{}}, Since: 200}
}
