"""`torch2paddle verify`: run a whole program on both frameworks, in step, and find where they part.

A probe stops each program at every event. The tensors of the two events are compared, and where they agree Paddle
goes on with torch's values, so that rounding noise never grows and the first real difference stands out.
"""
