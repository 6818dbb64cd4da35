// The player inside the one file that `replay --html` writes.

import "./theme.css";
