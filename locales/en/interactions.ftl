## Messages

busy = I am too busy just now, so nothing was done. Please try again in a moment: you lose no time by it.
too-fast = I am still working on your earlier requests, so I skipped this one. Try again in a moment.
