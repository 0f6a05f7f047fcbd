#ifndef NNL_CORE_VERSION_H
#define NNL_CORE_VERSION_H

#define NNL_VERSION "0.1.0"

#endif
