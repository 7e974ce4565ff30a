# The processor model.
