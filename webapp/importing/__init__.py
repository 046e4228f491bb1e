"""An outside data set, or one of our exports, as a closed study."""
