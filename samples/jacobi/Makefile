CFLAGS ?= -O2

jacobi: jacobi.c
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ jacobi.c -lm

clean:
	rm -f jacobi

.PHONY: clean
