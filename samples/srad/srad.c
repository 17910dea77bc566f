/* Speckle-reducing anisotropic diffusion (Yu and Acton, 2002) of a synthetic ultrasound image.
 * Usage: srad [rows] [columns] [iterations] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#define LAMBDA 0.5f

static double seconds(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return (double)now.tv_sec + 1e-6 * (double)now.tv_usec;
}

static float *new_image(int rows, int cols) {
    float *image = (float *)malloc(sizeof(float) * rows * cols);
    if (image == NULL) {
        perror("srad");
        exit(1);
    }
    return image;
}

/* A bright disc on a dark ground, under multiplicative noise. */
static void draw_phantom(float *image, int rows, int cols) {
    unsigned seed = 2002;
    int i, j;
    double x, y, noise;

    for (i = 0; i < rows; i++) {
        for (j = 0; j < cols; j++) {
            y = (double)i / rows - 0.5;
            x = (double)j / cols - 0.5;
            seed = seed * 1664525u + 1013904223u;
            noise = 0.5 + (seed >> 8) / 16777216.0;
            image[i * cols + j] = (float)((x * x + y * y < 0.0617 ? 180.0 : 60.0) * noise);
        }
    }
}

/* The squared coefficient of variation of the top left corner, which holds only speckle. */
static float speckle_scale(const float *image, int rows, int cols) {
    int i, j, height = rows / 4, width = cols / 4;
    double pixel, mean, sum = 0.0, squares = 0.0;

#pragma omp parallel for private(j, pixel) reduction(+ : sum, squares)
    for (i = 0; i < height; i++) {
        for (j = 0; j < width; j++) {
            pixel = image[i * cols + j];
            sum += pixel;
            squares += pixel * pixel;
        }
    }
    mean = sum / (height * width);
    return (float)(squares / (height * width) / (mean * mean) - 1.0);
}

static void find_coefficients(const float *image, float *coeff, int rows, int cols, float q0) {
    int i, j, k;
    float centre, north, south, west, east, gradient, laplacian, q, c;

#pragma omp parallel for shared(image, coeff) private(j, k, centre, north, south, west, east,      \
                                                          gradient, laplacian, q, c)
    for (i = 0; i < rows; i++) {
        for (j = 0; j < cols; j++) {
            k = i * cols + j;
            centre = image[k];
            north = i > 0 ? image[k - cols] - centre : 0.0f;
            south = i < rows - 1 ? image[k + cols] - centre : 0.0f;
            west = j > 0 ? image[k - 1] - centre : 0.0f;
            east = j < cols - 1 ? image[k + 1] - centre : 0.0f;

            gradient =
                (north * north + south * south + west * west + east * east) / (centre * centre);
            laplacian = (north + south + west + east) / centre;
            q = (0.5f * gradient - 0.0625f * laplacian * laplacian) /
                ((1.0f + 0.25f * laplacian) * (1.0f + 0.25f * laplacian));
            c = 1.0f / (1.0f + (q - q0) / (q0 * (1.0f + q0)));
            if (c < 0.0f) c = 0.0f;
            if (c > 1.0f) c = 1.0f;
            coeff[k] = c;
        }
    }
}

static void diffuse(const float *image, const float *coeff, float *out, int rows, int cols) {
    int i, j, k;
    float centre, flow;

#pragma omp parallel for shared(image, coeff, out) private(j, k, centre, flow)
    for (i = 0; i < rows; i++) {
        for (j = 0; j < cols; j++) {
            k = i * cols + j;
            centre = image[k];
            flow = 0.0f;
            if (i > 0) flow += coeff[k] * (image[k - cols] - centre);
            if (i < rows - 1) flow += coeff[k + cols] * (image[k + cols] - centre);
            if (j > 0) flow += coeff[k] * (image[k - 1] - centre);
            if (j < cols - 1) flow += coeff[k + 1] * (image[k + 1] - centre);
            out[k] = centre + 0.25f * LAMBDA * flow;
        }
    }
}

static void report(const float *image, int pixels) {
    int k;
    double sum = 0.0, squares = 0.0;

    for (k = 0; k < pixels; k++) {
        sum += image[k];
        squares += (double)image[k] * image[k];
    }
    printf("mean brightness %.2f\n", sum / pixels);
    printf("standard deviation %.2f\n", sqrt(squares / pixels - (sum / pixels) * (sum / pixels)));
}

int main(int argc, char *argv[]) {
    int rows, cols, iterations, step;
    float *image, *next, *coeff, *old;
    double start;

    rows = argc > 1 ? atoi(argv[1]) : 1403;
    cols = argc > 2 ? atoi(argv[2]) : 1207;
    iterations = argc > 3 ? atoi(argv[3]) : 101;
    if (rows < 16 || rows > 46000 || cols < 16 || cols > 46000 || iterations < 0) {
        fprintf(stderr, "usage: srad [rows] [columns, both 16 to 46000] [iterations]\n");
        return 1;
    }
    image = new_image(rows, cols);
    next = new_image(rows, cols);
    coeff = new_image(rows, cols);
    draw_phantom(image, rows, cols);

    start = seconds();
    for (step = 0; step < iterations; step++) {
        find_coefficients(image, coeff, rows, cols, speckle_scale(image, rows, cols));
        diffuse(image, coeff, next, rows, cols);
        old = image;
        image = next;
        next = old;
    }
    report(image, rows * cols);
    fprintf(stderr, "time: %.4f s\n", seconds() - start);

    free(image);
    free(next);
    free(coeff);
    return 0;
}
